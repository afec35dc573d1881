"""Oracle 19c's reserved words, and those of its functions that a warehouse is likely to call."""

RESERVED_WORDS = """
access add all alter and any as asc audit between by char check cluster column comment compress connect create
current date decimal default delete desc distinct drop else exclusive exists file float for from grant group having
identified immediate in increment index initial insert integer intersect into is level like lock long maxextents minus
mlslabel mode modify noaudit nocompress not nowait null number of offline on online option or order pctfree prior
public raw rename resource revoke row rowid rownum rows select session set share size smallint start successful
synonym sysdate table then to trigger uid union unique update user validate values varchar varchar2 view whenever
where with
"""

FUNCTION_NAMES = """
abs add_months ascii asciistr avg bitand cast ceil chr coalesce compose concat convert corr count cume_dist
current_timestamp decode decompose dense_rank dump exists exp extract first_value floor from_tz greatest grouping
hextoraw initcap instr instrb lag last_day last_value lead least length lengthb lengthc listagg ln lnnvl localtimestamp
log lower lpad ltrim max median min mod months_between nchr next_day nls_initcap nls_lower nls_upper nlssort nth_value
ntile nullif numtodsinterval numtoyminterval nvl nvl2 ora_hash percent_rank percentile_cont percentile_disc power rank
ratio_to_report rawtohex regexp_count regexp_instr regexp_like regexp_replace regexp_substr remainder replace round
row_number rpad rtrim sign soundex sqrt standard_hash stddev substr substrb sum sys_context sys_extract_utc sys_guid
systimestamp to_binary_double to_char to_clob to_date to_nchar to_number to_timestamp to_timestamp_tz translate trim
trunc unistr upper userenv validate_conversion variance vsize width_bucket
"""

RESERVED = frozenset(RESERVED_WORDS.split())
FUNCTIONS = frozenset(FUNCTION_NAMES.split())
