{{ lineage(ref('fct_hires')) }}
