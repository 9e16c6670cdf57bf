package dev.mooring.tck.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** What the catalog has told its callers, and so what a fresh reader must find. */
public final class Ledger {
  private record Branch(UUID table, String name) {}

  /** Whether a data file must be live. */
  private enum Claim {
    LIVE,
    NOT_LIVE,
    EITHER
  }

  private final Map<TableIdentifier, Optional<UUID>> names = new LinkedHashMap<>();
  private final Map<Branch, Map<String, Claim>> files = new HashMap<>();
  private final Map<TableIdentifier, Set<String>> views = new LinkedHashMap<>();

  /** This table is under this name. */
  public synchronized void holds(TableIdentifier name, UUID table) {
    names.put(name, Optional.of(table));
  }

  /** A create that ended unknown turned out to have taken this name, which nobody else may have. */
  public synchronized void found(TableIdentifier name, UUID table) {
    names.replace(name, Optional.empty(), Optional.of(table));
  }

  /** No table is under this name. */
  public synchronized void vacant(TableIdentifier name) {
    names.put(name, Optional.empty());
  }

  /** This table has left this name, which a namesake may have taken since. */
  public synchronized void left(TableIdentifier name, UUID table) {
    names.replace(name, Optional.of(table), Optional.empty());
  }

  /** Nothing is promised about this name any more. */
  public synchronized void forget(TableIdentifier name) {
    names.remove(name);
  }

  /** The view's current query is one of these. */
  public synchronized void view(TableIdentifier name, Set<String> queries) {
    views.put(name, queries);
  }

  /** Enters the answer to a commit that adds a file. */
  public synchronized void added(UUID table, String branch, String file, Answer.Verdict verdict) {
    Claim claim =
        switch (verdict) {
          case ACKNOWLEDGED -> Claim.LIVE;
          case REFUSED -> Claim.NOT_LIVE;
          case UNKNOWN -> Claim.EITHER;
        };
    claims(table, branch).put(file, claim);
  }

  /** Enters the answer to a commit that removes a file. */
  public synchronized void removed(UUID table, String file, Answer.Verdict verdict) {
    if (verdict != Answer.Verdict.REFUSED) {
      Claim claim = verdict == Answer.Verdict.UNKNOWN ? Claim.EITHER : Claim.NOT_LIVE;
      claims(table, SnapshotRef.MAIN_BRANCH).put(file, claim);
    }
  }

  /** The names that hold a table, oldest first. */
  public synchronized List<TableIdentifier> tables() {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Keeps the audits of a long run short. */
  public synchronized void forgetVacancies() {
    names.values().removeIf(Optional::isEmpty);
  }

  synchronized boolean isEmpty() {
    return names.isEmpty() && views.isEmpty();
  }

  synchronized void audit(Client fresh) {
    names.forEach(
        (name, uuid) -> {
          if (uuid.isPresent()) {
            audit(fresh, name, uuid.get());
          } else {
            assertThat(fresh.catalog().tableExists(name)).as("%s exists", name).isFalse();
          }
        });
    views.forEach(
        (name, queries) ->
            assertThat(Views.query(fresh.views().loadView(name).currentVersion()))
                .as("the query of %s", name)
                .isIn(queries));
  }

  private static Table load(Client fresh, TableIdentifier name) {
    try {
      return fresh.load(name);
    } catch (NoSuchTableException e) {
      throw new AssertionError("A table that nobody asked to drop is gone: " + name, e);
    }
  }

  /** A server's own maintenance can expire what is being read. Then the newer version counts. */
  private void audit(Client fresh, TableIdentifier name, UUID uuid) {
    Table table = load(fresh, name);
    List<Snapshot> seen = StreamSupport.stream(table.snapshots().spliterator(), false).toList();
    try {
      audit(table, uuid);
    } catch (AssertionError | RuntimeException failure) {
      Table later = load(fresh, name);
      if (seen.stream().allMatch(snapshot -> later.snapshot(snapshot.snapshotId()) != null)) {
        throw failure;
      }
      audit(fresh, name, uuid);
    }
  }

  private void audit(Table table, UUID uuid) {
    assertThat(table.uuid()).as("the UUID of %s", table.name()).isEqualTo(uuid);
    Contents contents = new Contents(table);
    contents.mustBeWhole();
    Set<String> branches = new TreeSet<>(Set.of(SnapshotRef.MAIN_BRANCH));
    files.keySet().stream()
        .filter(branch -> branch.table().equals(uuid))
        .forEach(branch -> branches.add(branch.name()));
    for (String branch : branches) {
      List<String> found = contents.liveFiles(branch);
      Map<String, Claim> claims = claims(uuid, branch);
      String where = branch + " of " + table.name();
      assertThat(found).as("the files on %s", where).doesNotHaveDuplicates();
      assertThat(
              claims.keySet().stream()
                  .filter(file -> claims.get(file) == Claim.LIVE && !found.contains(file)))
          .as("acknowledged files that are lost from %s", where)
          .isEmpty();
      assertThat(
              found.stream()
                  .filter(file -> claims.getOrDefault(file, Claim.NOT_LIVE) == Claim.NOT_LIVE))
          .as("refused or removed files that are on %s", where)
          .isEmpty();
    }
  }

  private Map<String, Claim> claims(UUID table, String branch) {
    return files.computeIfAbsent(new Branch(table, branch), key -> new LinkedHashMap<>());
  }
}
