package dev.mooring.bench;

import dev.mooring.AuditBranch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** A slow reader and a long audit, over and over. Either throws if history is taken from it. */
final class Bystanders {
  private static final String BRANCH = "audit";

  private final Duration history;
  private final Ledger ledger;
  private final Loops loops;
  private final AtomicInteger reads = new AtomicInteger();
  private final AtomicInteger audits = new AtomicInteger();

  Bystanders(Supplier<Table> table, Duration history, Ledger ledger, Loops loops) {
    this.history = history;
    this.ledger = ledger;
    this.loops = loops;
    loops.repeat(1, () -> read(table.get()));
    loops.repeat(1, () -> audit(table.get()));
  }

  int reads() {
    return reads.get();
  }

  int audits() {
    return audits.get();
  }

  /** It opens no file until most of the time that it is promised has passed. */
  private void read(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    if (!loops.pause(history.multipliedBy(3).dividedBy(4)) || snapshot == null) {
      return;
    }
    for (ManifestFile manifest : snapshot.allManifests(table.io())) {
      try (InputStream in = table.io().newInputFile(manifest).newStream()) {
        if (in.readAllBytes().length != manifest.length()) {
          throw new IllegalStateException("A slow reader finds " + manifest.path() + " cut short");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    reads.incrementAndGet();
  }

  /** It lasts twice as long as history would without it. */
  private void audit(Table table) {
    if (!loops.pause(history.multipliedBy(4))) {
      return;
    }
    AuditBranch audit = AuditBranch.of(table, BRANCH);
    audit.start();
    for (int i = 0; i < 2; i++) {
      ledger.mustAppend(table.newAppend().toBranch(BRANCH));
      loops.pause(history);
    }
    audit.publish(audit.head());
    audits.incrementAndGet();
  }
}
