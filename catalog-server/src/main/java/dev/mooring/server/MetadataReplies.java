package dev.mooring.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.spi.Kind;
import dev.mooring.spi.StorageAccess;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.responses.ImmutableLoadViewResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.view.ViewMetadata;

/**
 * The replies that carry metadata. Each version of a table is serialised once, however many ask. No
 * reply has a {@code config} or credentials.
 */
final class MetadataReplies {
  private static final long MOST_BYTES = 64 << 20;

  /** The ETag comes from the version alone, so replicas need not agree on anything. */
  private record Body(ByteBuffer json, String etag) {}

  private final Cache<TableMetadata, Body> whole = newCache();
  private final Cache<TableMetadata, Body> refsOnly = newCache();
  private final FileIOs fileIOs;

  MetadataReplies(FileIOs fileIOs) {
    this.fileIOs = fileIOs;
  }

  /** For a table or view that was just written. */
  Reply of(LoadedMetadata version) {
    return version.metadata().kind() == Kind.VIEW ? of(version.view()) : of(version.table());
  }

  Reply of(ViewMetadata view) {
    return () ->
        Reply.json(
                ImmutableLoadViewResponse.builder()
                    .metadata(view)
                    .metadataLocation(view.metadataFileLocation())
                    .build())
            .render();
  }

  Reply of(TableMetadata table) {
    return of(table, false, Optional.empty());
  }

  Reply of(TableMetadata table, boolean onlyRefs, Optional<String> ifNoneMatch) {
    return () -> {
      Body body =
          Objects.requireNonNull(
              onlyRefs
                  ? refsOnly.get(table, all -> serialise(withoutHistory(all)))
                  : whole.get(table, this::serialise));
      // A proxy that compresses makes the tag weak, and a client may send several.
      return ifNoneMatch.filter(tags -> tags.contains(body.etag())).isPresent()
          ? new Reply.Rendered(304, Map.of("ETag", body.etag()), ByteBuffer.allocate(0))
          : new Reply.Rendered(
              200,
              Map.of("Content-Type", "application/json", "ETag", body.etag()),
              body.json().duplicate());
    };
  }

  private static TableMetadata withoutHistory(TableMetadata table) {
    return TableMetadata.buildFrom(table)
        .withMetadataLocation(table.metadataFileLocation())
        .suppressHistoricalSnapshots()
        .discardChanges()
        .build();
  }

  private Body serialise(TableMetadata table) {
    // A format 1 snapshot without a list keeps the first FileIO that it is given. Writing it gives
    // it one that cannot read, and the engine shares this object.
    table.snapshots().stream()
        .filter(snapshot -> snapshot.manifestListLocation() == null)
        .forEach(
            snapshot ->
                snapshot.allManifests(
                    fileIOs.forLocation(table.metadataFileLocation(), StorageAccess.NONE)));
    byte[] json = Json.write(LoadTableResponse.builder().withTableMetadata(table).build());
    // The file names the version, and a checksum tells apart its forms. A digest of the whole
    // would take as long as writing it.
    CRC32C checksum = new CRC32C();
    checksum.update(json);
    String version = table.metadataFileLocation() + " " + checksum.getValue();
    return new Body(ByteBuffer.wrap(json), '"' + Digests.of(version.getBytes(UTF_8)) + '"');
  }

  private static Cache<TableMetadata, Body> newCache() {
    return Caffeine.newBuilder()
        .weakKeys()
        .maximumWeight(MOST_BYTES)
        .weigher((TableMetadata table, Body body) -> body.json().capacity())
        .executor(Runnable::run)
        .build();
  }
}
