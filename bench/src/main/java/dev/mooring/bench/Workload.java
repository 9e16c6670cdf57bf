package dev.mooring.bench;

import dev.mooring.MooringCatalog;
import java.util.Locale;
import java.util.Map;

/** One case of the commit benchmark. */
enum Workload {
  SINGLE("1 writer", 1, 1, Action.FAST_APPEND, "chain"),
  FAST_CHAIN("32 threads, newFastAppend, chain", 32, 1, Action.FAST_APPEND, "chain"),
  CHAIN("32 threads, newAppend, chain", 32, 1, Action.APPEND, "chain"),
  MERGE("32 threads, merge", 32, 1, Action.FAST_APPEND, "merge"),
  SUBMIT("1 thread, 256 submissions, merge", 1, 1, Action.SUBMIT, "merge"),
  JOBS("32 exactly-once jobs, merge", 32, 1, Action.BATCH, "merge"),
  INSTANCES("8 catalog instances", 8, 8, Action.FAST_APPEND, "chain"),
  SERVED_CHAIN("64 via a server, newAppend, chain", 64, 64, Action.APPEND, "chain"),
  SERVED_MERGE("64 via a server, merge", 64, 64, Action.FAST_APPEND, "merge"),
  COLD_LOAD("cold load", 1, 1, Action.LOAD, "chain");

  /**
   * What each writer does, over and over. A stock catalog makes plain fast appends in place of
   * submissions and batches.
   */
  enum Action {
    APPEND,
    FAST_APPEND,
    SUBMIT,
    BATCH,
    LOAD
  }

  final String title;
  final int writers;
  final int catalogs;
  final Action action;
  private final String grouping;

  Workload(String title, int writers, int catalogs, Action action, String grouping) {
    this.title = title;
    this.writers = writers;
    this.catalogs = catalogs;
    this.action = action;
    this.grouping = grouping;
  }

  Map<String, String> settings() {
    return Map.of("commit.grouping", grouping);
  }

  /** One of Mooring's catalog instances for this case. Stock's always go to the backend. */
  MooringCatalog open(Site site) {
    return this == SERVED_CHAIN || this == SERVED_MERGE
        ? site.served(settings())
        : site.mooring(settings());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
