package dev.mooring.internal.request;

import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.view.ViewMetadata;

/**
 * A commit that a client has prepared. It is applied as it is or not at all: what looks like a
 * plain append may rest on checks that only the client made.
 */
public record CommitRequest(
    TableIdentifier name, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
  /** What Iceberg's own servers give a new table whose client names no format. */
  private static final int USUAL_FORMAT = 2;

  public CommitRequest {
    updates = withRemovalsJoined(updates);
  }

  public boolean isCreate() {
    return requirements.stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }

  /** The UUID that it requires of its table. */
  public Optional<String> tableUuid() {
    return only(UpdateRequirement.AssertTableUUID.class, requirements)
        .map(UpdateRequirement.AssertTableUUID::uuid)
        .findFirst();
  }

  public List<Snapshot> snapshots() {
    return only(MetadataUpdate.AddSnapshot.class, updates)
        .map(MetadataUpdate.AddSnapshot::snapshot)
        .toList();
  }

  /** Whether an earlier send of it has applied. */
  boolean isIn(Metadata current) {
    List<Snapshot> added = snapshots();
    if (added.isEmpty() || current.kind() != Kind.TABLE) {
      return false;
    }
    Snapshot last = added.get(added.size() - 1);
    Snapshot found = current.asTable().snapshot(last.snapshotId());
    return found != null
        && found.timestampMillis() == last.timestampMillis()
        && Objects.equals(found.manifestListLocation(), last.manifestListLocation());
  }

  /**
   * The next version.
   *
   * @throws CommitFailedException if a requirement is broken, or a number in it is stale
   * @throws ValidationException if the updates make no sense
   */
  Metadata applyTo(Metadata base) {
    Metadata next =
        checked(
            () ->
                base.kind() == Kind.TABLE
                    ? new Metadata.OfTable(applyTo(base.asTable()))
                    : new Metadata.OfView(applyTo(base.asView())));
    ValidationException.check(
        base.uuid() == null || base.uuid().equals(next.uuid()),
        "Cannot commit to %s: its UUID cannot be changed",
        name);
    return next;
  }

  private TableMetadata applyTo(TableMetadata base) {
    requirements.forEach(requirement -> requirement.validate(base));
    long last = base.lastSequenceNumber();
    for (Snapshot snapshot : snapshots()) {
      // Iceberg skips this check for a snapshot without a parent, and lowers the table's counter.
      // An equal number must pass: the loser of two racing replaces cannot make a new one.
      RetryableValidationException.check(
          snapshot.parentId() != null || snapshot.sequenceNumber() >= last,
          "Cannot add snapshot with sequence number %s older than last sequence number %s",
          snapshot.sequenceNumber(),
          last);
    }
    return build(TableMetadata.buildFrom(base), base.snapshots());
  }

  private ViewMetadata applyTo(ViewMetadata base) {
    requirements.forEach(requirement -> requirement.validate(base));
    ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
    updates.forEach(update -> update.applyTo(builder));
    return builder.build();
  }

  /** The first version of the table that it creates. Its changes say all about it. */
  TableMetadata newTable(String spareUuid) {
    ValidationException.check(
        requirements.stream().allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance),
        "Cannot create %s: assert-create goes with no other requirement",
        name);
    ValidationException.check(
        updates.stream().anyMatch(MetadataUpdate.SetLocation.class::isInstance),
        "Cannot create %s: no update sets its location",
        name);
    String uuid =
        only(MetadataUpdate.AssignUUID.class, updates)
            .map(MetadataUpdate.AssignUUID::uuid)
            .findFirst()
            .orElse(spareUuid);
    int format =
        only(MetadataUpdate.UpgradeFormatVersion.class, updates)
            .map(MetadataUpdate.UpgradeFormatVersion::formatVersion)
            .findFirst()
            .orElse(USUAL_FORMAT);
    return checked(
        () ->
            build(
                TableMetadata.buildFromEmpty(1).assignUUID(uuid).upgradeFormatVersion(format),
                List.of()));
  }

  private TableMetadata build(TableMetadata.Builder builder, List<Snapshot> before) {
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.RemoveSnapshots removal) {
        // Iceberg throws if it is given more ids than there are snapshots, as after another expiry.
        builder.removeSnapshots(
            Stream.concat(before.stream(), snapshots().stream())
                .map(Snapshot::snapshotId)
                .filter(removal.snapshotIds()::contains)
                .collect(Collectors.toSet()));
      } else {
        update.applyTo(builder);
      }
    }
    return builder.build();
  }

  /** Older clients send an update for each expired snapshot, and each would copy the whole list. */
  private static List<MetadataUpdate> withRemovalsJoined(List<MetadataUpdate> updates) {
    List<MetadataUpdate> joined = new ArrayList<>();
    Set<Long> ids = new HashSet<>();
    for (int i = 0; i < updates.size(); i++) {
      if (!(updates.get(i) instanceof MetadataUpdate.RemoveSnapshots removal)) {
        joined.add(updates.get(i));
        continue;
      }
      ids.addAll(removal.snapshotIds());
      if (i + 1 == updates.size()
          || !(updates.get(i + 1) instanceof MetadataUpdate.RemoveSnapshots)) {
        joined.add(new MetadataUpdate.RemoveSnapshots(Set.copyOf(ids)));
        ids.clear();
      }
    }
    return joined;
  }

  /** This work is all in memory, so whatever Iceberg's builders throw is the request's fault. */
  private <T> T checked(Supplier<T> work) {
    try {
      return work.get();
    } catch (RetryableValidationException stale) {
      throw new CommitFailedException("Validation failed, please retry: %s", stale.getMessage());
    } catch (CommitFailedException | ValidationException | IllegalArgumentException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ValidationException("Cannot apply the updates to %s: %s", name, e.getMessage());
    }
  }

  private static <T> Stream<T> only(Class<T> type, List<?> all) {
    return all.stream().filter(type::isInstance).map(type::cast);
  }
}
