"""All that touches the machine: the disk, threads and processes."""

from rulesdsl.host.folders import parser_cache
from rulesdsl.language.syntax import table

table.cache_file = parser_cache
