package dev.mooring.internal.table;

import dev.mooring.internal.change.OperationKind;
import dev.mooring.internal.change.ReceivedAppend;
import dev.mooring.internal.commit.JobRun;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.Layout;
import dev.mooring.internal.store.LoadedMetadata;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's end of handing over: it queues a request's appends in their table's lane. */
public final class HandOverReceiver {
  /** Reads one of a request's data files. The engine has no JSON parser of its own. */
  public interface FileParser {
    ContentFile<?> parse(String json, Map<Integer, PartitionSpec> specs) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(HandOverReceiver.class);
  private static final OperationKind<AppendFiles> APPEND =
      new OperationKind<>(AppendFiles.class, Table::newAppend, OperationKind.Role.APPEND);
  private static final OperationKind<AppendFiles> FAST_APPEND =
      new OperationKind<>(AppendFiles.class, Table::newFastAppend, OperationKind.Role.FAST_APPEND);

  private final MooringTable table;
  private final LiveHandle handle;
  private final HandOver request;
  private final List<Integer> results = new ArrayList<>();
  private final Map<Long, Integer> places = new HashMap<>();
  private final List<String> snapshots = new ArrayList<>();

  private HandOverReceiver(MooringTable table, HandOver request) {
    this.table = table;
    this.handle = (LiveHandle) table.handle();
    this.request = request;
  }

  /**
   * Returns when each append has its outcome. It opens no data file.
   *
   * @throws IllegalArgumentException if the request is malformed; nothing is applied
   * @throws CommitStateUnknownException if some may be applied; after any other exception, none is
   */
  public static HandOverReply receive(Table table, HandOver request, FileParser parser) {
    HandOverReceiver receiver = new HandOverReceiver(MooringTable.from(table), request);
    TableMetadata known = receiver.versionToReadBy();
    if (!request.tableUuid().equals(known.uuid())
        || !Layout.allowsHandingOver(known)
        || !receiver.handle.target.lane().swapsWholeVersions()) {
      return receiver.reply(HandOverReply.Rest.REFUSED);
    }
    List<ReceivedAppend> appends = receiver.read(known, parser);
    try {
      return receiver.reply(receiver.commit(appends));
    } catch (RuntimeException e) {
      throw new CommitStateUnknownException(e);
    }
  }

  private TableMetadata versionToReadBy() {
    TableMetadata known = handle.target.lane().latest().table();
    return request.layout().equals(Layout.of(known)) ? known : handle.refresh();
  }

  private List<ReceivedAppend> read(TableMetadata known, FileParser parser) {
    boolean isReadable = request.layout().equals(Layout.of(known));
    return request.appends().stream()
        .map(
            handed ->
                new ReceivedAppend(
                    handle.target.begin(
                        handed.fast() ? FAST_APPEND : APPEND,
                        table.name(),
                        table.reporter(),
                        known),
                    request,
                    handed,
                    isReadable
                        ? Optional.of(
                            handed.files().stream()
                                .map(json -> dataFile(json, known, parser))
                                .toList())
                        : Optional.empty()))
        .toList();
  }

  private static DataFile dataFile(String json, TableMetadata table, FileParser parser) {
    ContentFile<?> file;
    try {
      file = parser.parse(json, table.specsById());
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          "Cannot read a data file's description: %.200s".formatted(e.getMessage()), e);
    }
    if (file instanceof DataFile data
        && !data.location().isEmpty()
        && data.recordCount() >= 0
        && data.fileSizeInBytes() >= 0
        && (data.partition() == null ? 0 : data.partition().size())
            == table.spec(data.specId()).fields().size()) {
      return data;
    }
    throw new IllegalArgumentException(
        "An append takes data files, each with a path, a size, a count of rows and its partition");
  }

  /** As one job's submissions, they apply in order, and none after one that fails. */
  private HandOverReply.Rest commit(List<ReceivedAppend> appends) {
    Environment env = handle.target.env();
    JobRun run = new JobRun(env.newUuid().toString());
    // Nothing that can fail goes into a future, where it would pass for a refusal.
    List<CompletableFuture<TableMetadata>> outcomes =
        appends.stream().map(append -> handle.enqueue(append, run, after -> after)).toList();
    HandOverReply.Rest rest = HandOverReply.Rest.NONE;
    for (CompletableFuture<TableMetadata> outcome : outcomes) {
      env.awaitUninterruptibly(outcome);
      Throwable failure = outcome.handle((value, error) -> error).getNow(null);
      if (failure == null && rest == HandOverReply.Rest.NONE) {
        Optional<Snapshot> made = appends.get(results.size()).snapshotIn(outcome.getNow(null));
        results.add(made.map(this::place).orElse(HandOverReply.LOADED_BEFORE));
      } else if (failure == null
          || failure instanceof CommitStateUnknownException
          || failure instanceof Error
          || appends.stream().anyMatch(ReceivedAppend::mayHaveApplied)) {
        rest = HandOverReply.Rest.UNKNOWN;
      } else if (rest == HandOverReply.Rest.NONE) {
        LOG.debug(
            "An append that was handed over to {} is not applied: {}",
            table.name(),
            failure.getClass());
        rest =
            failure instanceof ReceivedAppend.Missed missed
                ? missed.why()
                : HandOverReply.Rest.REFUSED;
      }
    }
    return rest;
  }

  private int place(Snapshot snapshot) {
    if (!places.containsKey(snapshot.snapshotId())) {
      places.put(snapshot.snapshotId(), snapshots.size());
      snapshots.add(SnapshotParser.toJson(snapshot, false));
    }
    return Objects.requireNonNull(places.get(snapshot.snapshotId()));
  }

  private HandOverReply reply(HandOverReply.Rest rest) {
    LoadedMetadata latest = handle.target.lane().latest();
    return new HandOverReply(
        results,
        snapshots,
        rest,
        latest.table().lastSequenceNumber(),
        Layout.of(latest.table()),
        handle.target.maintenance().ifEnabled(latest.metadata()).isPresent(),
        handle.target.env().currentTimeMillis());
  }
}
