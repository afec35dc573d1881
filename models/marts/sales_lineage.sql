{{ lineage(ref('sssales')) }}
