package dev.mooring.simulation.judge;

import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.schedule.Node;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches the store and storage during a run, and goes through its history afterwards. */
public final class Judge {
  /** Who wrote a file, and when. An upload can outlast the call that it is for. */
  private record Origin(Node node, int callsBegun) {}

  private final History history;
  private final Function<String, Optional<byte[]>> storage;
  private final Versions versions;
  private final Runnable stop;
  private final Upkeep upkeep;
  private final Set<String> purged = new HashSet<>();
  private final Map<String, Origin> written = new LinkedHashMap<>();
  private @Nullable Violation violation;
  private boolean adjourned;
  private boolean hasReplicas;

  /** The judge runs {@code stop} at the first violation. */
  public Judge(History history, Function<String, Optional<byte[]>> storage, Runnable stop) {
    this(history, storage, stop, new Upkeep(Upkeep.OFF));
  }

  public Judge(
      History history, Function<String, Optional<byte[]>> storage, Runnable stop, Upkeep upkeep) {
    this.upkeep = upkeep;
    this.history = history;
    this.storage = storage;
    this.versions = new Versions(storage);
    this.stop = stop;
  }

  /** A replica answers "unknown" if a table leaves its name during a swap, also without a fault. */
  public void expectReplicas() {
    hasReplicas = true;
  }

  public History history() {
    return history;
  }

  public Upkeep upkeep() {
    return upkeep;
  }

  public Versions versions() {
    return versions;
  }

  /** In one step, these names came to point at these files. */
  public void pointed(Node sender, Map<String, String> locations, boolean isView) {
    watch(
        () -> {
          Map<String, Entry> after = new LinkedHashMap<>(history.catalog());
          locations.forEach(
              (name, location) -> {
                Version version = versions.at(location);
                after.put(version.subject(), new Entry(name, isView, version));
              });
          history.stored(sender, after);
          locations.values().forEach(location -> checkFilesExist(versions.at(location)));
        });
  }

  public void dropped(Node sender, String location, boolean purge) {
    watch(
        () -> {
          Version version = versions.at(location);
          if (purge) {
            purged.add(version.subject());
          }
          store(sender, new Entry(null, false, version));
        });
  }

  /** A namespace was created or changed, or dropped if it has no properties. */
  public void namespaceChanged(Node sender, String name, @Nullable Map<String, String> properties) {
    Map<String, String> facts = properties == null ? Map.of() : new TreeMap<>(properties);
    watch(
        () ->
            store(
                sender,
                new Entry(
                    properties == null ? null : name, false, Version.plain(name, "", 0, facts))));
  }

  public void wrote(Node node, String file) {
    if (FileKinds.isMadeByCommits(file)) {
      written.put(file, new Origin(node, history.callCount()));
    }
  }

  /** A fault kept this file from being written or deleted cleanly. */
  public void excuse(String file) {
    written.remove(file);
  }

  /** A file is about to be deleted or overwritten. */
  public void destroying(Node node, String file) {
    written.remove(file);
    watch(
        () -> {
          for (Entry entry : history.catalog().values()) {
            if (!purged.contains(entry.version().subject())
                && versions.filesOf(entry.version()).anyMatch(files -> files.contains(file))) {
              throw new Violation(
                  Rule.READABLE, node + " destroys a file that " + entry.name() + " needs");
            }
          }
        });
  }

  /** The last metadata file of a table or view that was dropped, and not purged. */
  public Optional<String> remainsOf(String subject) {
    return Optional.ofNullable(history.catalog().get(subject))
        .filter(entry -> entry.name() == null && !purged.contains(subject))
        .map(entry -> entry.version().location());
  }

  public void report(Violation found) {
    watch(
        () -> {
          throw found;
        });
  }

  /**
   * Gives the verdict. Whatever happens later is ignored.
   *
   * @param calm whether the run had no faults
   */
  public Optional<Violation> verdict(boolean calm) {
    watch(
        () -> {
          new Attribution(history, upkeep).check();
          history.calls().forEach(call -> checkAnswer(call, calm));
          checkLeftovers();
          if (calm && !hasLostATable() && upkeep.firstFailure().isPresent()) {
            throw new Violation(Rule.USABLE, upkeep.firstFailure().get());
          }
        });
    adjourned = true;
    history.close();
    return Optional.ofNullable(violation);
  }

  private void store(Node sender, Entry entry) {
    Map<String, Entry> after = new LinkedHashMap<>(history.catalog());
    after.put(entry.version().subject(), entry);
    history.stored(sender, after);
  }

  private void checkFilesExist(Version version) {
    if (versions.filesOf(version).flatMap(Set::stream).map(storage).anyMatch(Optional::isEmpty)) {
      throw new Violation(Rule.READABLE, "The version just stored needs a file that is missing");
    }
  }

  private void checkAnswer(Call call, boolean calm) {
    if (history.statesDuring(call).noneMatch(call::isTrueOf)) {
      throw new Violation(Rule.TRUTHFUL, call + " was told " + call.answer);
    }
    boolean failed = call.end == Call.End.REFUSED && call.mustSucceed && !lostItsTable(call);
    boolean unknown = call.end == Call.End.UNKNOWN && !(hasReplicas && lostItsTable(call));
    if (calm && (failed || unknown)) {
      throw new Violation(Rule.USABLE, call + " failed");
    }
  }

  /** Its handle may be older than the call, so any drop or rename until then excuses it. */
  private boolean lostItsTable(Call call) {
    return history.changes().stream()
        .limit(call.ended)
        .anyMatch(change -> call.subjects.stream().anyMatch(change::takesNameOf));
  }

  private boolean hasLostATable() {
    return history.changes().stream()
        .anyMatch(change -> change.after().keySet().stream().anyMatch(change::takesNameOf));
  }

  /** By name, since a table that moves leaves a copy of its metadata file in the old place. */
  private void checkLeftovers() {
    Set<String> used =
        versions.everyFileEverNeeded().map(FileKinds::nameOf).collect(Collectors.toSet());
    written.forEach(
        (file, origin) -> {
          if (!used.contains(FileKinds.nameOf(file)) && !mayLeaveFiles(origin)) {
            throw new Violation(
                Rule.TIDY,
                origin.node
                    + " left "
                    + FileKinds.describe(file)
                    + ", written before call #"
                    + (origin.callsBegun + 1));
          }
        });
  }

  /** A conflict proves nothing once the table has gone, so the files of that attempt stay. */
  private boolean mayLeaveFiles(Origin origin) {
    return origin.node.isDead()
        || upkeep.isInDoubt(origin.node)
        || ((upkeep.isOn() || origin.node.isReplica()) && hasLostATable())
        || history.calls().stream()
            .limit(origin.callsBegun)
            .filter(call -> call.node == origin.node)
            .anyMatch(
                call -> call.end == Call.End.UNKNOWN || call.mayLeaveFiles || lostItsTable(call));
  }

  private void watch(Runnable check) {
    if (violation == null && !adjourned) {
      try {
        check.run();
      } catch (Violation found) {
        violation = found;
        stop.run();
      }
    }
  }
}
