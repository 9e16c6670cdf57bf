package dev.mooring.bench;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;

/** Makes a ledger's appends in the ways that only Mooring has. Any failure ends the benchmark. */
final class Loader {
  private final Ledger ledger;

  Loader(Ledger ledger) {
    this.ledger = ledger;
  }

  CompletableFuture<?> submit(Table table) {
    AppendFiles append = table.newFastAppend();
    int number = ledger.addFileTo(append);
    return Mooring.submit(append).thenRun(() -> ledger.acknowledge(number, 1));
  }

  /** Each call loads the job's next batch. */
  BooleanSupplier job(Table table, String name) {
    LoadJob job = LoadJob.of(table, name);
    AtomicLong batch = new AtomicLong();
    return () -> {
      AppendFiles append = table.newFastAppend();
      int number = ledger.addFileTo(append);
      if (!job.commit(batch.incrementAndGet(), append)) {
        throw new IllegalStateException("A new batch of " + name + " was taken for loaded");
      }
      ledger.acknowledge(number, 1);
      return true;
    };
  }
}
