package dev.mooring.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** One table, and ways to watch futures. */
abstract class SubmitFixture extends FaultFixture {
  static final String GROUPING = "commit.grouping";

  Table table;

  void start(String grouping) {
    start(Map.of(GROUPING, grouping));
  }

  void start(Map<String, String> settings) {
    reopen(settings);
    table = orders();
  }

  AppendFiles adding(String name) {
    return table.newAppend().appendFile(file(name));
  }

  /** An append that the lane sets aside until the gate is opened. */
  AppendFiles slowlyAdding(String name, Gate gate) {
    return adding(name)
        .validateWith(
            ancestors -> {
              gate.pass();
              return true;
            });
  }

  /** An append that is refused when its turn comes. */
  AppendFiles invalid() {
    return adding("invalid").validateWith(ancestors -> false);
  }

  static <T> T valueOf(CompletableFuture<T> future) {
    assertThat(failureOf(future)).doesNotThrowAnyException();
    return future.join();
  }

  static @Nullable Throwable failureOf(CompletableFuture<?> future) {
    Caller.await("the future is done", future::isDone);
    return future.handle((value, failure) -> failure).join();
  }

  /** The names of main's files, from the oldest commit to the newest. */
  List<String> inCommitOrder() {
    List<DataFile> files = new ArrayList<>(dataFiles(stock()));
    files.sort(Comparator.comparing(DataFile::dataSequenceNumber));
    return files.stream().map(file -> file.location().replaceAll(".*/|\\.parquet$", "")).toList();
  }
}
