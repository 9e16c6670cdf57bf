package dev.mooring.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mooring.internal.location.ReservedName;
import dev.mooring.spi.NamespaceEntry;
import dev.mooring.spi.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * A namespace that both catalogs have while a move between them is unfinished. It shows that they
 * are two, and that the reserved names with its id belong to this pair and to no third catalog.
 */
final class Mark {
  private static final String PREFIX = "mooring_move_";
  private static final Pattern FORM = Pattern.compile(PREFIX + "[0-9a-f]{12}");

  /** Random, so two catalogs never show the same. */
  private static final String SIDE = "mooring.side";

  /** Absent while the mark has served only for a rehearsal. */
  private static final String BEGUN = "mooring.begun";

  private static final String NAME_OF_KEY = "mooring.name.";

  /** With its prefix, such a name fits the 128 characters of the strictest backend. */
  private static final Pattern PLAIN = Pattern.compile("[a-z0-9_]{1,100}");

  private static final List<String> ADDRESS =
      List.of("backend", "uri", "warehouse", "prefix", "ref", "glue.id");

  private final MoveEnd source;
  private final MoveEnd target;
  private final String id;
  private final boolean wasInPlace;

  /** Only reads. */
  Mark(MoveEnd source, MoveEnd target) {
    this.source = source;
    this.target = target;
    if (source.settings().catalogName().equals(target.settings().catalogName())
        && source.settings().asMap().equals(target.settings().asMap())) {
      throw oneCatalog();
    }
    Set<Namespace> inTarget = Set.copyOf(target.namespaces().children(Namespace.empty()));
    Optional<String> shared =
        source.namespaces().children(Namespace.empty()).stream()
            .filter(namespace -> isOne(namespace) && inTarget.contains(namespace))
            .map(namespace -> namespace.level(0).substring(PREFIX.length()))
            .sorted()
            .findFirst();
    this.wasInPlace = shared.isPresent();
    // Not random, so that a rerun meets a mark that was only half made or half removed.
    this.id =
        shared.orElseGet(
            () ->
                digest(Stream.of(source, target).map(Mark::address).sorted().toList().toString())
                    .substring(0, 12));
    if (wasInPlace && isOneInBoth()) {
      throw oneCatalog();
    }
  }

  static boolean isOne(Namespace namespace) {
    return namespace.length() == 1 && FORM.matcher(namespace.level(0)).matches();
  }

  Namespace namespace() {
    return Namespace.of(PREFIX + id);
  }

  /** Whether an earlier run between these two catalogs, in either direction, is unfinished. */
  boolean wasInPlace() {
    return wasInPlace;
  }

  /** Whether an earlier run has passed its checks. */
  boolean hasBegun() {
    return wasInPlace
        && Stream.of(source, target).anyMatch(end -> propertiesIn(end).containsKey(BEGUN));
  }

  void begin() {
    source.namespaces().update(namespace(), Map.of(BEGUN, "true"), Set.of());
  }

  void place() {
    boolean isNew = placeIn(target);
    if (source.store().exists(namespace()) && isOneInBoth()) {
      if (isNew) {
        target.namespaces().drop(namespace());
      }
      throw oneCatalog();
    }
    placeIn(source);
  }

  /** Only once no reserved name has its id. */
  void remove() {
    source.namespaces().drop(namespace());
    target.namespaces().drop(namespace());
  }

  /** The name to go by during the move. If it cannot hold the real one, the mark gets that. */
  TableIdentifier reserve(TableIdentifier name) {
    if (PLAIN.matcher(name.name()).matches()) {
      return beside(name, new ReservedName(id, false, name.name()).toString());
    }
    String key = keyOf(name);
    for (MoveEnd end : List.of(target, source)) {
      end.namespaces().update(namespace(), Map.of(NAME_OF_KEY + key, name.name()), Set.of());
    }
    return beside(name, new ReservedName(id, true, key).toString());
  }

  /** Once it has moved. Otherwise the mark would grow, and each write to it take longer. */
  void forget(TableIdentifier name) {
    if (!PLAIN.matcher(name.name()).matches()) {
      for (MoveEnd end : List.of(target, source)) {
        end.namespaces().update(namespace(), Map.of(), Set.of(NAME_OF_KEY + keyOf(name)));
      }
    }
  }

  /** What either catalog has under a name that this move has reserved, with that name. */
  Map<Item, TableIdentifier> reserved() {
    Map<String, String> kept = propertiesIn(source);
    Map<Item, TableIdentifier> found = new LinkedHashMap<>();
    for (MoveEnd end : List.of(source, target)) {
      for (Namespace namespace : end.tree(Namespace.empty())) {
        for (Item listed : end.contents(namespace)) {
          ReservedName.parse(listed.name().name())
              .filter(reserved -> reserved.move().equals(id))
              .map(ours -> ours.isKey() ? kept.get(NAME_OF_KEY + ours.rest()) : ours.rest())
              .ifPresent(
                  real ->
                      found.put(
                          new Item(listed.kind(), beside(listed.name(), real)), listed.name()));
        }
      }
    }
    return found;
  }

  private boolean placeIn(MoveEnd end) {
    boolean isMissing = !end.store().exists(namespace());
    if (isMissing) {
      end.namespaces().create(namespace(), Map.of(SIDE, end.env().newUuid().toString()));
    }
    return isMissing;
  }

  private boolean isOneInBoth() {
    return Objects.equals(propertiesIn(source).get(SIDE), propertiesIn(target).get(SIDE));
  }

  private Map<String, String> propertiesIn(MoveEnd end) {
    return end.store().namespace(namespace()).map(NamespaceEntry::properties).orElse(Map.of());
  }

  private static String address(MoveEnd end) {
    Settings settings = end.settings();
    return settings.catalogName()
        + ADDRESS.stream().map(key -> settings.redact(settings.get(key).orElse(""))).toList();
  }

  private static String keyOf(TableIdentifier name) {
    return digest(String.join("\0", name.namespace().levels()) + "\0" + name.name());
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
  }

  private static TableIdentifier beside(TableIdentifier other, String name) {
    return TableIdentifier.of(other.namespace(), name);
  }

  private static ValidationException oneCatalog() {
    return new ValidationException(
        "Cannot move: the source and the target are the same catalog. Nothing was moved");
  }
}
