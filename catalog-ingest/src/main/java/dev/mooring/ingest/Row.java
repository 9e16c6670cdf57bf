package dev.mooring.ingest;

import org.apache.iceberg.data.Record;

/** A checked copy of a caller's record, and roughly the heap that it takes. */
record Row(Partition partition, Record record, long bytes) {}
