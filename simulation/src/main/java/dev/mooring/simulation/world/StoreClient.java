package dev.mooring.simulation.world;

import static java.util.Objects.requireNonNull;

import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.spi.Backend;
import dev.mooring.spi.ConsistentReadStore;
import dev.mooring.spi.Feature;
import dev.mooring.spi.FollowUp;
import dev.mooring.spi.Kind;
import dev.mooring.spi.ManagedStore;
import dev.mooring.spi.MultiTableStore;
import dev.mooring.spi.NamespaceEntry;
import dev.mooring.spi.NamespaceSwap;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.RenamingStore;
import dev.mooring.spi.Settings;
import dev.mooring.spi.StorageAccess;
import dev.mooring.spi.Swap;
import dev.mooring.spi.Traits;
import dev.mooring.spi.TurnStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The backend of one instance. The engine sees only the interfaces that the run gives it. */
final class StoreClient
    implements Backend,
        RenamingStore,
        MultiTableStore,
        ConsistentReadStore,
        TurnStore,
        ManagedStore,
        HandOverStore {
  private static final Traits TRAITS = Traits.of(Feature.VIEWS);

  private final Instance instance;
  private final Server server;
  private final Network network;
  private final Turns turns;
  private final Set<Ability> abilities;
  private final @Nullable Replicas replicas;

  StoreClient(
      Instance instance,
      Server server,
      Network network,
      Turns turns,
      Set<Ability> abilities,
      @Nullable Replicas replicas) {
    this.instance = instance;
    this.server = server;
    this.network = network;
    this.turns = turns;
    this.abilities = abilities;
    this.replicas = replicas;
  }

  @Override
  public String name() {
    return "simulated";
  }

  @Override
  public PointerStore open(Settings settings) {
    Class<?>[] types =
        Stream.concat(
                Stream.of(PointerStore.class, HandOverStore.class),
                abilities.stream().map(ability -> ability.type))
            .distinct()
            .toArray(Class<?>[]::new);
    return (PointerStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            types,
            (proxy, method, arguments) -> {
              try {
                return method.invoke(this, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  @Override
  public Optional<Pointer> load(TableIdentifier name, Kind kind) {
    return network.read(instance, () -> server.load(name, kind).map(this::handOut));
  }

  @Override
  public Map<TableIdentifier, Pointer> loadAll(Set<TableIdentifier> tables) {
    return network.read(
        instance,
        () -> {
          Map<TableIdentifier, Pointer> found = new LinkedHashMap<>();
          for (TableIdentifier name : tables) {
            server.load(name, Kind.TABLE).ifPresent(pointer -> found.put(name, handOut(pointer)));
          }
          return found;
        });
  }

  @Override
  public Outcome swap(Swap swap) {
    Network.Repeat repeat = Network.Repeat.HARMLESS;
    if (swap instanceof Swap.Create) {
      repeat = Network.Repeat.UNSAFE;
    } else if (swap instanceof Swap.Move move && isDetectable(move)) {
      repeat = Network.Repeat.DETECTABLE;
    }
    return send(swap.id(), repeat, () -> server.swap(instance.node(), swap));
  }

  @Override
  public Outcome swapAll(MultiTableStore.Batch batch) {
    return send(batch.id(), Network.Repeat.HARMLESS, () -> server.swapAll(instance.node(), batch));
  }

  @Override
  public boolean takesAppends() {
    return replicas != null;
  }

  @Override
  public Optional<HandOverReply> handOver(TableIdentifier name, HandOver request) {
    return network.handOver(instance, () -> requireNonNull(replicas).ask(name, request));
  }

  @Override
  public Outcome rename(Rename rename) {
    return send(
        rename.id(),
        Network.Repeat.HARMLESS_IF_APPLIED,
        () -> server.rename(instance.node(), rename));
  }

  @Override
  public List<TableIdentifier> list(Namespace namespace, Kind kind) {
    return network.read(instance, () -> server.list(namespace, kind));
  }

  @Override
  public Optional<NamespaceEntry> loadNamespace(Namespace namespace) {
    return network.read(instance, () -> server.loadNamespace(namespace));
  }

  @Override
  public Outcome swapNamespace(NamespaceSwap swap) {
    return network.write(
        instance,
        Network.Repeat.UNSAFE,
        FollowUp.NONE,
        () -> server.swapNamespace(instance.node(), swap));
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    return network.read(instance, () -> server.listNamespaces(parent));
  }

  @Override
  public Optional<Turn> takeTurn(TableIdentifier table, Duration patience) {
    return network.read(instance, () -> turns.take(instance.node(), table, patience));
  }

  @Override
  public Staged stage(TableIdentifier name, TableMetadata draft, Optional<String> directory) {
    String location = directory.orElse(Storage.WAREHOUSE + "/db/" + name.name());
    TableMetadata placed = TableMetadata.buildFrom(draft).setLocation(location).build();
    return network.read(instance, () -> new Staged(placed, StorageAccess.NONE));
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public void close() {}

  /** Only a table's metadata log names the files that the engine wrote. */
  private boolean isDetectable(Swap.Move move) {
    return move.kind() == Kind.TABLE && !move.location().isEmpty();
  }

  private Outcome send(UUID id, Network.Repeat repeat, Supplier<Outcome> request) {
    FollowUp log =
        new FollowUp() {
          @Override
          public Optional<Outcome> lookUp() {
            return network.read(instance, () -> server.lookUp(id).map(StoreClient.this::handOut));
          }
        };
    FollowUp followUp = abilities.contains(Ability.REQUEST_LOG) ? log : FollowUp.NONE;
    // The reply is made at once: by the time it arrives, later commits may have deleted the file.
    return network.write(instance, repeat, followUp, () -> handOut(request.get()));
  }

  private Outcome handOut(Outcome outcome) {
    return outcome instanceof Outcome.Applied applied
        ? new Outcome.Applied(applied.pointer().map(this::handOut))
        : outcome;
  }

  private Pointer handOut(Pointer pointer) {
    return abilities.contains(Ability.WRITES_METADATA) ? server.withContent(pointer) : pointer;
  }
}
