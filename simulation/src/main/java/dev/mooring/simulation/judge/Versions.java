package dev.mooring.simulation.judge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mooring.simulation.model.Batch;
import dev.mooring.simulation.model.Commit;
import dev.mooring.simulation.model.Facts;
import dev.mooring.simulation.model.Version;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads metadata files into the model's terms, each file and each snapshot once. */
public final class Versions {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String COUNT = "mooring.last-batch.";
  private static final String SHARED = "mooring.batches.";
  private static final String POSITIONS = "mooring.positions.0.";
  private static final List<String> STATISTICS = List.of("statistics", "partition-statistics");

  private final Function<String, Optional<byte[]>> storage;
  private final SnapshotContent.Reader manifests = new SnapshotContent.Reader(this::bytes);
  private final Map<String, Version> byLocation = new HashMap<>();
  private final Map<Long, Commit> commits = new HashMap<>();
  private final Map<Commit, Set<String>> filesOfCommit = new HashMap<>();
  private final Map<Integer, Set<String>> filesOfVersion = new HashMap<>();
  private final Numbering numbering = new Numbering();

  public Versions(Function<String, Optional<byte[]>> storage) {
    this.storage = storage;
  }

  public Version at(String location) {
    Version version = byLocation.get(location);
    if (version == null) {
      try {
        InputStream file = new ByteArrayInputStream(bytes(location));
        version =
            read(
                location,
                JSON.readTree(location.contains(".gz.") ? new GZIPInputStream(file) : file));
      } catch (IOException e) {
        throw new Violation(Rule.READABLE, "A file of the table is corrupt: " + e.getClass());
      }
      byLocation.put(location, version);
    }
    return version;
  }

  /** Whether a version of this table has been stored. */
  public boolean knows(String subject) {
    return byLocation.values().stream().anyMatch(version -> version.subject().equals(subject));
  }

  /** Empty for a snapshot that was never stored. */
  public Optional<Commit> commit(long snapshotId) {
    return Optional.ofNullable(commits.get(snapshotId));
  }

  /** The files that a version needs for itself, and then those of each snapshot. */
  Stream<Set<String>> filesOf(Version version) {
    return Stream.concat(
        Stream.of(filesOfVersion.getOrDefault(version.number(), Set.of())),
        version.snapshots().stream().map(filesOfCommit::get));
  }

  Stream<String> everyFileEverNeeded() {
    return Stream.concat(filesOfVersion.values().stream(), filesOfCommit.values().stream())
        .flatMap(Set::stream);
  }

  private Version read(String location, JsonNode file) throws IOException {
    int number = byLocation.size() + 1;
    Set<String> files = new HashSet<>(Set.of(location));
    filesOfVersion.put(number, files);
    Map<String, String> facts = new TreeMap<>();
    Map<String, Long> counts = new TreeMap<>();
    for (Map.Entry<String, JsonNode> property : file.path("properties").properties()) {
      if (property.getKey().startsWith(Facts.PROPERTY)) {
        facts.put(property.getKey(), property.getValue().asText());
      } else if (property.getKey().startsWith(COUNT)) {
        counts.put(property.getKey().substring(COUNT.length()), property.getValue().asLong());
      } else if (property.getKey().startsWith(POSITIONS)) {
        String job = property.getKey().substring(POSITIONS.length());
        for (String entry : property.getValue().asText().split(",", -1)) {
          String[] sourceAndSpan = entry.split("=", 2);
          facts.put(Facts.loaded(job, sourceAndSpan[0]), sourceAndSpan[1]);
        }
      }
    }
    if (file.has("view-uuid")) {
      JsonNode current = current(file, "versions", "version-id", "current-version-id");
      facts.put(Facts.QUERY, current.at("/representations/0/sql").asText());
      return Version.plain(file.get("view-uuid").asText(), location, number, facts);
    }
    String subject = file.get("table-uuid").asText();
    List<Commit> snapshots = new ArrayList<>();
    for (JsonNode snapshot : file.path("snapshots")) {
      Commit known = commits.get(snapshot.get("snapshot-id").asLong());
      snapshots.add(known != null ? known : readSnapshot(subject, snapshot));
    }
    numbering.checkCounters(subject, file);
    Map<String, Commit> refs = new TreeMap<>();
    for (Map.Entry<String, JsonNode> ref : file.path("refs").properties()) {
      refs.put(ref.getKey(), commits.get(ref.getValue().get("snapshot-id").asLong()));
    }
    if (!snapshots.containsAll(refs.values())) {
      throw new Violation(Rule.READABLE, "A ref names a snapshot that the table does not keep");
    }
    readDefinition(file, facts);
    readStatistics(file, snapshots, facts, files);
    countSummaries(refs.get(Version.MAIN), snapshots, counts);
    return new Version(subject, location, number, commits.size(), facts, refs, snapshots, counts);
  }

  private Commit readSnapshot(String subject, JsonNode snapshot) throws IOException {
    numbering.checkSnapshot(subject, snapshot);
    long id = snapshot.get("snapshot-id").asLong();
    SnapshotContent content = manifests.read(id, snapshot.get("manifest-list").asText());
    JsonNode summary = snapshot.path("summary");
    Commit.Delta delta =
        new Commit.Delta(
            summary.path("operation").asText().equals("append"),
            content.added(),
            content.removed(),
            commits.get(summary.path("source-snapshot-id").asLong()));
    Commit parent = commits.get(snapshot.path("parent-snapshot-id").asLong());
    Commit commit =
        new Commit(id, commits.size() + 1, parent, content.rows(), batchesIn(summary), delta);
    if (parent == null && snapshot.has("parent-snapshot-id")) {
      commit.markParentUnknown();
    }
    commits.put(id, commit);
    filesOfCommit.put(commit, content.files());
    return commit;
  }

  private static List<Batch> batchesIn(JsonNode summary) {
    List<Batch> batches = new ArrayList<>();
    if (summary.has("mooring.job")) {
      batches.add(
          new Batch(summary.get("mooring.job").asText(), summary.path("mooring.batch").asLong()));
    }
    for (Map.Entry<String, JsonNode> label : summary.properties()) {
      if (label.getKey().startsWith(SHARED)) {
        String[] ends = label.getValue().asText().split("\\.\\.", 2);
        batches.addAll(
            Batch.ends(
                label.getKey().substring(SHARED.length()),
                Long.parseLong(ends[0]),
                Long.parseLong(ends[1])));
      }
    }
    batches.sort(Comparator.comparing(Batch::job));
    return batches;
  }

  private static void readDefinition(JsonNode file, Map<String, String> facts) {
    facts.put(Facts.FORMAT, file.get("format-version").asText());
    String directory = file.get("location").asText();
    if (directory.contains("/moved")) {
      facts.put(Facts.LOCATION, directory);
    }
    for (JsonNode column :
        current(file, "schemas", "schema-id", "current-schema-id").path("fields")) {
      if (column.get("name").asText().startsWith(Facts.COLUMN)) {
        facts.put(column.get("name").asText(), column.get("type").asText());
      }
    }
    JsonNode spec = current(file, "partition-specs", "spec-id", "default-spec-id");
    if (spec.findValuesAsText("transform").contains("identity")) {
      facts.put(Facts.PARTITIONED, "yes");
    }
    JsonNode order = current(file, "sort-orders", "order-id", "default-sort-order-id");
    order.findValuesAsText("direction").forEach(direction -> facts.put(Facts.ORDER, direction));
  }

  private void readStatistics(
      JsonNode file, List<Commit> snapshots, Map<String, String> facts, Set<String> files) {
    for (String kind : STATISTICS) {
      for (JsonNode statistics : file.path(kind)) {
        Commit snapshot = commits.get(statistics.get("snapshot-id").asLong());
        if (snapshot != null && snapshots.contains(snapshot)) {
          String path = statistics.get("statistics-path").asText();
          facts.put(Facts.statistics(kind, snapshot), FileKinds.nameOf(path));
          files.add(path);
        }
      }
    }
  }

  /** The manual: the higher of the property and the job's newest summary on main. */
  private static void countSummaries(
      @Nullable Commit main, List<Commit> kept, Map<String, Long> counts) {
    Commit.shownBatches(main, kept::contains)
        .forEach((job, batch) -> counts.merge(job, batch, Math::max));
    counts.values().removeIf(count -> count == Batch.NONE);
  }

  private static JsonNode current(JsonNode file, String list, String id, String currentId) {
    for (JsonNode item : file.path(list)) {
      if (item.path(id).equals(file.path(currentId))) {
        return item;
      }
    }
    throw new Violation(Rule.READABLE, "Nothing in " + list + " has the " + currentId);
  }

  private byte[] bytes(String location) {
    return storage
        .apply(location)
        .orElseThrow(
            () -> new Violation(Rule.READABLE, "Stored without " + FileKinds.describe(location)));
  }
}
