package dev.mooring.internal.move;

import dev.mooring.CatalogDifference.Subject;
import dev.mooring.MoveReport;
import dev.mooring.MoveReport.Entry;
import dev.mooring.MoveReport.Status;
import dev.mooring.internal.location.ReservedName;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.spi.Kind;
import dev.mooring.spi.NamespaceEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** One run of a move: checks everything, and then moves one thing after another. */
public final class MoveRun {
  /** What the caller has chosen. */
  public record Options(
      Selection selection,
      boolean writersStopped,
      boolean skipBlocked,
      Consumer<String> progress) {}

  private final MoveEnd source;
  private final MoveEnd target;
  private final Options options;
  private final Mark mark;
  private final MovePlan plan;
  private final Rehearsal rehearsal;

  /** By the namespace or item that each is about. */
  private final Map<Object, Entry> entries = new LinkedHashMap<>();

  private final List<String> warnings = new ArrayList<>();
  private boolean isMarked;
  private boolean mustStop;

  public MoveRun(MoveEnd source, MoveEnd target, Options options) {
    this.source = source;
    this.target = target;
    this.options = options;
    options.progress().accept("Listing");
    this.mark = new Mark(source, target);
    this.plan = MovePlan.of(source, target, mark, options.selection());
    this.rehearsal = new Rehearsal(source, target, mark);
  }

  public MoveReport run(boolean dryRun) {
    check();
    // A rerun must not leave the tables divided because a late job has taken an old name.
    boolean hasBegun = mark.hasBegun();
    boolean mayMove = options.skipBlocked() || hasBegun;
    if (mayMove || !has(Status.BLOCKED)) {
      rehearse();
    }
    if (!dryRun && (mayMove || !has(Status.BLOCKED))) {
      moveAll();
    } else if (isMarked && !hasBegun) {
      mark.remove();
    }
    return new MoveReport(List.copyOf(entries.values()), warnings);
  }

  private void check() {
    Obstacles obstacles = new Obstacles(source, target, plan, options.writersStopped());
    plan.namespaces().forEach(namespace -> checked(namespace, obstacles.of(namespace)));
    plan.done().forEach(item -> note(item, Status.MOVED, "it was in the target already"));
    plan.unfinished().keySet().forEach(item -> note(item, Status.READY, "its move was begun"));
    int count = 0;
    for (Item item : plan.fresh()) {
      report("Checking", item, ++count, plan.fresh().size());
      checked(item, obstacles.of(item));
    }
    if (source.store().traits().sharesFiles()) {
      warnings.add(
          "The source's garbage collector, such as Nessie's, can delete the files of tables that have left: keep it from their directories. Maintenance expires nothing from such a table until you set its gc.enabled to true");
    }
  }

  private void rehearse() {
    if (!source.store().isManaged() && !target.store().isManaged()) {
      return;
    }
    for (Kind kind : Kind.values()) {
      List<Item> ready =
          plan.fresh().stream().filter(item -> item.kind() == kind && isReady(item)).toList();
      if (!ready.isEmpty()) {
        options.progress().accept("Trying with an empty " + CatalogErrors.noun(kind));
        placeMark();
        Optional<String> obstacle = rehearsal.obstacleLike(ready.get(0));
        ready.forEach(item -> checked(item, obstacle));
      }
    }
  }

  private void moveAll() {
    placeMark();
    mark.begin();
    plan.unfinished().forEach((item, reserved) -> move(item, () -> resume(item, reserved)));
    plan.namespaces().forEach(namespace -> move(namespace, () -> copy(namespace)));
    mustStop |= has(Status.FAILED) && !options.skipBlocked();
    int count = 0;
    for (Item item : plan.fresh()) {
      report("Moving", item, ++count, plan.fresh().size());
      move(item, () -> begin(item));
    }
    if (mark.wasInPlace() && !has(Status.FAILED)) {
      mark.reserved()
          .keySet()
          .forEach(
              item -> note(item, Status.FAILED, "a request of an earlier run has arrived late"));
    }
    if (!has(Status.FAILED)) {
      mark.remove();
    }
    if (!mustStop) {
      warnOfLatecomers();
    }
  }

  private void resume(Item item, TableIdentifier reserved) {
    new Transfer(source, target, item, reserved).resume();
    mark.forget(item.name());
  }

  private void begin(Item item) {
    // Whatever would fail in the target anyway must fail before the writers are shut out.
    NameChecks.checkCreatable(target.store(), item.name(), item.kind());
    Transfer transfer = new Transfer(source, target, item, mark.reserve(item.name()));
    try {
      transfer.begin();
    } catch (RuntimeException e) {
      // The cause, such as a missing right, could close one table after another.
      mustStop = transfer.hasFenced();
      throw e;
    }
    mark.forget(item.name());
  }

  /**
   * The source keeps its namespace: on some backends a drop would take a late job's table along.
   */
  private void copy(Namespace namespace) {
    Map<String, String> properties =
        source.store().namespace(namespace).map(NamespaceEntry::properties).orElse(Map.of());
    Map<String, String> existing =
        target.store().namespace(namespace).map(NamespaceEntry::properties).orElse(null);
    if (existing == null) {
      target.namespaces().create(namespace, properties);
      return;
    }
    Map<String, String> missing = new HashMap<>(properties);
    missing.keySet().removeAll(existing.keySet());
    target.namespaces().update(namespace, missing, Set.of());
    List<String> differing =
        properties.keySet().stream()
            .filter(
                key -> existing.containsKey(key) && !existing.get(key).equals(properties.get(key)))
            .sorted()
            .toList();
    if (!differing.isEmpty()) {
      warnings.add(
          "The target's namespace %s keeps its own %s"
              .formatted(namespace, String.join(", ", differing)));
    }
  }

  private void move(Object what, Runnable steps) {
    if (mustStop || !isReady(what)) {
      return;
    }
    try {
      steps.run();
      note(what, Status.MOVED, "");
    } catch (RuntimeException e) {
      note(what, Status.FAILED, target.redact(source.explain(e)));
      mustStop |=
          e instanceof CommitStateUnknownException
              || e instanceof ServiceUnavailableException
              || e instanceof Transfer.FilesDeletedException
              || Thread.currentThread().isInterrupted();
    }
  }

  private void warnOfLatecomers() {
    for (Item item : options.selection().itemsIn(source, target)) {
      Entry entry = entries.get(item);
      if (ReservedName.parse(item.name().name()).isEmpty()
          && (entry == null || entry.status() == Status.MOVED)) {
        warnings.add(
            item.name()
                + " was created in the source during the move, and stays there. It may share a moved table's files or directory, so never purge it");
      }
    }
  }

  private void placeMark() {
    if (!isMarked) {
      mark.place();
      isMarked = true;
      rehearsal.clear();
    }
  }

  private void report(String verb, Item item, int count, int all) {
    options.progress().accept("%s %s of %s: %s".formatted(verb, count, all, item.name()));
  }

  private void checked(Object what, Optional<String> obstacle) {
    note(what, obstacle.isPresent() ? Status.BLOCKED : Status.READY, obstacle.orElse(""));
  }

  private void note(Object what, Status status, String reason) {
    entries.put(
        what,
        what instanceof Item item
            ? new Entry(Subject.valueOf(item.kind().name()), item.name(), status, reason)
            : new Entry(
                Subject.NAMESPACE,
                TableIdentifier.of(((Namespace) what).levels()),
                status,
                reason));
  }

  private boolean isReady(Object what) {
    return Objects.requireNonNull(entries.get(what)).status() == Status.READY;
  }

  private boolean has(Status status) {
    return entries.values().stream().anyMatch(entry -> entry.status() == status);
  }
}
