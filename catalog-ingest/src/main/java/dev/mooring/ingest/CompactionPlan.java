package dev.mooring.ingest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/** Chooses the groups of files that each become one file. A group keeps its spec and partition. */
final class CompactionPlan {
  // The same thresholds as Iceberg's rewrite_data_files.
  private static final double SMALL_SHARE = 0.75;
  private static final double DELETED_SHARE = 0.3;
  private static final int LEAST_FILES_IN_TIER = 5;

  private CompactionPlan() {}

  static List<List<FileScanTask>> groups(Table table, Predicate<String> eligible, boolean inTiers) {
    long target = NewFiles.targetFileBytes(table);
    PartitionMap<List<FileScanTask>> partitions = PartitionMap.create(table.specs());
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        if (eligible.test(file.location())
            && isReadable(task)
            && (task.length() < target * SMALL_SHARE || hasManyDeletes(task))) {
          partitions.computeIfAbsent(file.specId(), file.partition(), ArrayList::new).add(task);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    BinPacking.ListPacker<FileScanTask> packer = new BinPacking.ListPacker<>(target, 8, false);
    return partitions.values().stream()
        .map(files -> inTiers ? lowestTier(files) : files)
        .flatMap(files -> packer.pack(oldestFirst(files), FileScanTask::length).stream())
        .filter(group -> group.size() > 1 || (!inTiers && !group.get(0).deletes().isEmpty()))
        .toList();
  }

  /** Each rewrite at least doubles a row's file, so that a row is rewritten only a few times. */
  private static List<FileScanTask> lowestTier(List<FileScanTask> files) {
    List<FileScanTask> bySize =
        files.stream().sorted(Comparator.comparingLong(FileScanTask::length)).toList();
    long total = bySize.stream().mapToLong(FileScanTask::length).sum();
    int count = bySize.size();
    while (count > 0 && bySize.get(count - 1).length() * 2 > total) {
      total -= bySize.get(--count).length();
    }
    return count < LEAST_FILES_IN_TIER ? List.of() : bySize.subList(0, count);
  }

  private static List<FileScanTask> oldestFirst(List<FileScanTask> files) {
    return files.stream()
        .sorted(Comparator.comparing(task -> task.file().dataSequenceNumber()))
        .toList();
  }

  private static boolean isReadable(FileScanTask task) {
    return task.file().format() == FileFormat.PARQUET
        && task.deletes().stream().noneMatch(deletes -> deletes.format() == FileFormat.ORC);
  }

  private static boolean hasManyDeletes(FileScanTask task) {
    long deleted =
        task.deletes().stream()
            .filter(ContentFileUtil::isFileScoped)
            .mapToLong(DeleteFile::recordCount)
            .sum();
    return deleted >= task.file().recordCount() * DELETED_SHARE;
  }
}
