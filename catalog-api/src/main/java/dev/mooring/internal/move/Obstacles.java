package dev.mooring.internal.move;

import dev.mooring.internal.location.ReservedName;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.spi.BranchingStore;
import dev.mooring.spi.Kind;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.io.FileIO;

/** Finds why something cannot move. It only reads. */
final class Obstacles {
  private final MoveEnd source;
  private final MoveEnd target;
  private final boolean writersStopped;
  private final Set<Namespace> comingNamespaces;
  private final OtherRefs otherRefs;

  Obstacles(MoveEnd source, MoveEnd target, MovePlan plan, boolean writersStopped) {
    this.source = source;
    this.target = target;
    this.writersStopped = writersStopped;
    this.comingNamespaces = Set.copyOf(plan.namespaces());
    this.otherRefs = new OtherRefs(source);
  }

  Optional<String> of(Namespace namespace) {
    Namespace parent = Namespace.empty();
    for (Namespace step : MovePlan.pathTo(namespace)) {
      Optional<String> objection = target.store().objection(step);
      // A backend serves what others have created, but may also find it by another spelling.
      if (objection.isPresent()
          && !(target.store().exists(step)
              && target.namespaces().children(parent).contains(step))) {
        return Optional.of("the target refuses the namespace " + step + ": " + objection.get());
      }
      parent = step;
    }
    return Optional.empty();
  }

  Optional<String> of(Item item) {
    try {
      return ofBackends(item)
          .or(() -> ofName(item.name()))
          .or(() -> source.load(item.name(), item.kind()).flatMap(now -> ofContent(item, now)));
    } catch (ServiceUnavailableException outage) {
      throw outage;
    } catch (RuntimeException e) {
      return Optional.of("it cannot be checked: " + target.redact(source.explain(e)));
    }
  }

  private Optional<String> ofBackends(Item item) {
    if (!target.store().offers(item.kind())) {
      return Optional.of("the target, on " + target.store() + ", has no views");
    }
    if (!writersStopped && !source.fences(item.kind())) {
      return Optional.of(
          "the source cannot shut out its writers. Stop them, and say so with --writers-stopped");
    }
    return Optional.empty();
  }

  private Optional<String> ofName(TableIdentifier name) {
    if (ReservedName.parse(name.name()).isPresent()) {
      return Optional.of("its move to or from a third catalog is unfinished. Run that move again");
    }
    return of(name.namespace())
        .or(
            () ->
                target
                    .store()
                    .objection(name)
                    .or(() -> ofBranchingTarget(name))
                    .map(objection -> "the target refuses its name: " + objection));
  }

  /** Such a store takes these names for a create, but not as they are meant here. */
  private Optional<String> ofBranchingTarget(TableIdentifier name) {
    if (target.store().as(BranchingStore.class).isEmpty()) {
      return Optional.empty();
    }
    if (name.name().contains("@") || name.name().contains("#")) {
      return Optional.of("it would read a ref in it");
    }
    Namespace namesake =
        Namespace.of(
            Stream.concat(Stream.of(name.namespace().levels()), Stream.of(name.name()))
                .toArray(String[]::new));
    return comingNamespaces.contains(namesake) || target.store().exists(namesake)
        ? Optional.of("a namespace has it too")
        : Optional.empty();
  }

  private Optional<String> ofContent(Item item, LoadedMetadata now) {
    return holderInTarget(item, now)
        .or(
            () ->
                otherRefs
                    .sharing(now)
                    .map(
                        ref ->
                            "the source's ref %s shares its files, which the target would delete as they expire. Delete that ref first"
                                .formatted(ref)))
        .or(() -> ofStorage(item.name(), now.location()));
  }

  private Optional<String> holderInTarget(Item item, LoadedMetadata now) {
    TableIdentifier name = item.name();
    if (target.store().exists(name, item.kind())) {
      boolean isSame =
          target.load(name, item.kind()).filter(held -> Transfer.isSame(held, now)).isPresent();
      return Optional.of(
          isSame
              ? "the target holds it already: both files reach the same catalog, or it was registered there too. If so, drop the stale entry without a purge"
              : "the target holds another " + CatalogErrors.noun(item.kind()) + " of that name");
    }
    Kind other = item.kind() == Kind.TABLE ? Kind.VIEW : Kind.TABLE;
    return (target.store().exists(name, other)
            ? Optional.of("a " + CatalogErrors.noun(other))
            : target.store().call("load " + name, pointers -> pointers.foreignHolder(name)))
        .map(holder -> "in the target its name belongs to " + holder);
  }

  /** A server reads with its own rights, which only a rehearsal can try. */
  private Optional<String> ofStorage(TableIdentifier name, String file) {
    if (target.store().isManaged()) {
      return Optional.empty();
    }
    String problem;
    try {
      FileIO io = target.fileIOs().forLocation(file, target.store().raw().accessFor(name));
      if (io.newInputFile(file).exists()) {
        return Optional.empty();
      }
      problem = "it finds no such file";
    } catch (RuntimeException e) {
      problem = target.explain(e);
    }
    return Optional.of("the target's storage settings do not reach " + file + ": " + problem);
  }
}
