package dev.mooring.rest;

import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.spi.CheckingStore;
import dev.mooring.spi.Feature;
import dev.mooring.spi.Gap;
import dev.mooring.spi.Kind;
import dev.mooring.spi.NamespaceEntry;
import dev.mooring.spi.NamespaceSwap;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.RenamingStore;
import dev.mooring.spi.Settings;
import dev.mooring.spi.Swap;
import dev.mooring.spi.Traits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;

/** The catalog on a REST server, which writes the metadata files itself. */
class RestStore implements CheckingStore, RenamingStore, HandOverStore {
  final RestWriter writer;
  final RestTableWrites tables;

  private final RestService server;
  private final RestPointers pointers;
  private final RestListings listings;
  private final RestViewWrites views;
  private final RestNamespaces namespaces;
  private final RestNames names;
  private final RestPresence presence;
  private final RestHandOver handOver;
  private final Traits traits;

  RestStore(RestService server) {
    StorageCredentials credentials = new StorageCredentials(server);
    this.server = server;
    this.writer = new RestWriter(server);
    this.pointers = new RestPointers(server, credentials);
    this.listings = new RestListings(server);
    this.tables = new RestTableWrites(server, credentials, pointers);
    this.views = new RestViewWrites(server, pointers);
    this.namespaces = new RestNamespaces(server, writer);
    this.names = new RestNames(server, pointers, writer);
    this.presence = new RestPresence(server, pointers, namespaces);
    this.handOver = new RestHandOver(server);
    Traits features =
        server.offers(Endpoint.V1_LOAD_VIEW)
            ? Traits.of(Feature.NESTED_NAMESPACES, Feature.VIEWS)
            : Traits.of(Feature.NESTED_NAMESPACES);
    this.traits =
        features
            .withNaming(new RestNaming(server.separator(), server.separatorInPaths()))
            .withGaps(
                Gap.MOVE_BY_REQUIREMENTS,
                Gap.UNCONDITIONAL_DROP,
                Gap.UNCONDITIONAL_RENAME,
                Gap.NON_ATOMIC_NAMESPACE_DROP,
                Gap.UNCONDITIONAL_NAMESPACE_UPDATE);
  }

  @Override
  public Optional<Pointer> load(TableIdentifier name, Kind kind) {
    return pointers.load(name, kind);
  }

  @Override
  public Optional<Pointer> peek(TableIdentifier name, Kind kind) {
    return pointers.peek(name, kind);
  }

  @Override
  public boolean exists(TableIdentifier name, Kind kind) {
    return presence.exists(name, kind);
  }

  @Override
  public boolean exists(Namespace namespace) {
    return presence.exists(namespace);
  }

  @Override
  public Settings settings() {
    return server.settings();
  }

  @Override
  public Staged stage(TableIdentifier name, TableMetadata draft, Optional<String> directory) {
    Map<String, String> properties = new HashMap<>(draft.properties());
    properties.put(TableProperties.FORMAT_VERSION, String.valueOf(draft.formatVersion()));
    return stage(
        new NewTable(
            UUID.randomUUID(),
            name,
            draft.schema(),
            draft.spec(),
            draft.sortOrder(),
            directory,
            properties));
  }

  @Override
  public Staged stage(NewTable table) {
    return tables.stage(table);
  }

  @Override
  public Outcome create(NewTable table) {
    return Outcome.refusedOnFailure(() -> writer.send(tables.create(table)));
  }

  @Override
  public Outcome register(Registration registration) {
    return Outcome.refusedOnFailure(() -> names.register(registration));
  }

  @Override
  public Outcome swap(Swap swap) {
    return Outcome.refusedOnFailure(
        () -> {
          if (swap instanceof Swap.Create create) {
            return create(create);
          }
          if (swap instanceof Swap.Move move) {
            return move(move);
          }
          return names.drop((Swap.Drop) swap);
        });
  }

  @Override
  public boolean takesAppends() {
    return handOver.isOffered();
  }

  @Override
  public Optional<HandOverReply> handOver(TableIdentifier name, HandOver request) {
    return handOver.send(name, request);
  }

  @Override
  public Outcome rename(Rename rename) {
    return Outcome.refusedOnFailure(() -> names.rename(rename));
  }

  @Override
  public boolean renames(Kind kind) {
    return server.offers(kind == Kind.TABLE ? Endpoint.V1_RENAME_TABLE : Endpoint.V1_RENAME_VIEW);
  }

  @Override
  public List<TableIdentifier> list(Namespace namespace, Kind kind) {
    return listings.contents(namespace, kind);
  }

  @Override
  public Optional<NamespaceEntry> loadNamespace(Namespace namespace) {
    return namespaces.load(namespace);
  }

  @Override
  public Outcome swapNamespace(NamespaceSwap swap) {
    return Outcome.refusedOnFailure(() -> namespaces.swap(swap));
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    return listings.children(parent);
  }

  @Override
  public Optional<RuntimeException> accountOf(Outcome.Rejected conflict) {
    return Rejections.accountOf(conflict);
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public void close() {
    server.close();
  }

  private Outcome create(Swap.Create create) {
    if (create.location().isEmpty()) {
      return writer.send(
          create.kind() == Kind.TABLE ? tables.create(create) : views.create(create));
    }
    return names.register(
        new Registration(create.id(), create.name(), create.kind(), create.location(), false));
  }

  private Outcome move(Swap.Move move) {
    if (move.kind() == Kind.VIEW) {
      return writer.send(views.commit(move));
    }
    return tables.isOutdated(move) ? Outcome.conflict() : writer.send(tables.commit(move));
  }
}
