package dev.mooring.engine;

import dev.mooring.MooringCatalog;
import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.internal.table.HandOverReceiver;
import dev.mooring.spi.Backend;
import dev.mooring.spi.Kind;
import dev.mooring.spi.NamespaceEntry;
import dev.mooring.spi.NamespaceSwap;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.Settings;
import dev.mooring.spi.Swap;
import dev.mooring.spi.Traits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;

/** A client's way to a shared store, whose appends a test passes to replicas, or loses. */
final class HandingStore implements HandOverStore, Backend {
  /** Each takes one request that has appends. */
  final Queue<Function<HandOver, HandOverReply>> fates = new ConcurrentLinkedQueue<>();

  final List<HandOver> sent = new CopyOnWriteArrayList<>();
  final AtomicInteger loads = new AtomicInteger();
  final AtomicInteger swaps = new AtomicInteger();

  /** Takes a request when no fate is queued. */
  volatile Function<HandOver, HandOverReply> usualFate;

  private final MemoryStore store;
  private final MooringCatalog replica;

  HandingStore(MemoryStore store, MooringCatalog replica) {
    this.store = store;
    this.replica = replica;
    this.usualFate = request -> deliver(replica, request);
  }

  static HandOverReply deliver(MooringCatalog replica, HandOver request) {
    return HandOverReceiver.receive(
        replica.loadTable(EngineFixture.ORDERS),
        request,
        (file, specs) -> ContentFileParser.fromJson(JsonUtil.mapper().readTree(file), specs));
  }

  @Override
  public boolean takesAppends() {
    return true;
  }

  @Override
  public Optional<HandOverReply> handOver(TableIdentifier name, HandOver request) {
    if (request.appends().isEmpty()) {
      return Optional.of(deliver(replica, request));
    }
    sent.add(request);
    return Optional.of(Objects.requireNonNullElse(fates.poll(), usualFate).apply(request));
  }

  @Override
  public String name() {
    return "handing";
  }

  @Override
  public PointerStore open(Settings settings) {
    return this;
  }

  @Override
  public Optional<Pointer> load(TableIdentifier name, Kind kind) {
    loads.incrementAndGet();
    return store.load(name, kind);
  }

  @Override
  public Outcome swap(Swap swap) {
    swaps.incrementAndGet();
    return store.swap(swap);
  }

  @Override
  public List<TableIdentifier> list(Namespace namespace, Kind kind) {
    return store.list(namespace, kind);
  }

  @Override
  public Optional<NamespaceEntry> loadNamespace(Namespace namespace) {
    return store.loadNamespace(namespace);
  }

  @Override
  public Outcome swapNamespace(NamespaceSwap swap) {
    return store.swapNamespace(swap);
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    return store.listNamespaces(parent);
  }

  @Override
  public Traits traits() {
    return store.traits();
  }

  @Override
  public void close() {}
}
