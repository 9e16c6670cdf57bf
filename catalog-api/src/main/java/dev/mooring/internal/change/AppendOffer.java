package dev.mooring.internal.change;

import dev.mooring.internal.batch.Load;
import dev.mooring.internal.commit.CommitResult;
import dev.mooring.internal.commit.Offer;
import dev.mooring.internal.handover.HandedAppend;
import dev.mooring.internal.handover.HandedLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * A blind append's recorded calls, as a server takes them.
 *
 * @param loaded hears whether the server made it
 */
record AppendOffer(SnapshotChange append, @Nullable Load load, Consumer<Boolean> loaded)
    implements Offer {
  @Override
  public HandedAppend describe(long id, HandedAppend.Sharing sharing, TableMetadata table) {
    OperationContext context = append.context;
    ReplayConflicts.check(context.role(), append.calls, context.start(), table);
    List<String> files = new ArrayList<>();
    Map<String, String> summary = new HashMap<>();
    for (RecordedCall call : append.calls) {
      if (call.is("appendFile")) {
        DataFile file = (DataFile) call.argument(0);
        PartitionSpec spec = table.spec(file.specId());
        // JSON has no form for the value of a column whose type is no longer known.
        ValidationException.check(
            !DroppedColumns.anyIn(table, List.of(spec)), "A partition column has been dropped");
        files.add(ContentFileParser.toJson(file, spec));
      } else if (call.is("set")) {
        summary.put((String) call.argument(0), (String) call.argument(1));
      }
    }
    return new HandedAppend(
        id,
        append.branch(),
        context.role() == OperationKind.Role.FAST_APPEND,
        sharing,
        summary,
        files,
        load == null ? null : HandedLoad.of(load));
  }

  @Override
  public Consumer<CommitResult> accept(Optional<Snapshot> snapshot) {
    loaded.accept(snapshot.isPresent());
    return snapshot.<Consumer<CommitResult>>map(append::adopt).orElse(result -> {});
  }
}
