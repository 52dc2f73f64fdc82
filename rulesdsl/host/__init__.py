"""All that touches the machine: the disk, threads and processes."""
