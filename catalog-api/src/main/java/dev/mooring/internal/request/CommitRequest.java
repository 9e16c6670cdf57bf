package dev.mooring.internal.request;
import org.apache.iceberg.exceptions.ValidationException;
import dev.mooring.spi.Kind;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.MetadataUpdate;
import java.util.List;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import dev.mooring.spi.Metadata;
import java.util.stream.Stream;

import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.RetryableValidationException;

/**
 * A commit that a client has prepared. It is applied as it is or not at all: what looks like a
 * plain append may rest on checks that only the client made.
 */
public record CommitRequest(
    TableIdentifier name, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
  /** What Iceberg's own servers give a new table whose client names no format. */
  private static final int USUAL_FORMAT = 2;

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
      RetryableValidationException.check(
          snapshot.parentId() != null || last == 0 || snapshot.sequenceNumber() > last,
          "Cannot add snapshot with sequence number %s older than last sequence number %s",
          snapshot.sequenceNumber(),
          last);
    }
    return build(TableMetadata.buildFrom(base));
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
        () -> build(TableMetadata.buildFromEmpty(1).assignUUID(uuid).upgradeFormatVersion(format)));
  }

  private TableMetadata build(TableMetadata.Builder builder) {
    updates.forEach(update -> update.applyTo(builder));
    return builder.build();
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
