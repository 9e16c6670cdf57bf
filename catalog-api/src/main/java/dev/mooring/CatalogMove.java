package dev.mooring;

import dev.mooring.internal.move.MoveRun;
import dev.mooring.internal.move.Selection;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Moves namespaces, tables and views from one catalog to another, while their writers keep running.
 * It copies no data. If it is killed, running it again finishes the work.
 *
 * <pre>{@code
 * MoveReport report = CatalogMove.of(source, target).only(Namespace.of("sales")).run();
 * }</pre>
 *
 * <p>Run one move at a time between two catalogs. An object of this class is for one thread.
 */
public final class CatalogMove {
  private final MooringCatalog source;
  private final MooringCatalog target;
  private Selection selection = Selection.EVERYTHING;
  private boolean writersStopped;
  private boolean skipBlocked;
  private Consumer<String> progress = unheard -> {};

  private CatalogMove(MooringCatalog source, MooringCatalog target) {
    this.source = source;
    this.target = target;
  }

  /** A move of everything, unless {@code only} is called. */
  public static CatalogMove of(MooringCatalog source, MooringCatalog target) {
    return new CatalogMove(source, target);
  }

  /** Adds a namespace, with all that is in and below it, to what is moved. */
  public CatalogMove only(Namespace namespace) {
    selection = selection.and(namespace);
    return this;
  }

  /** Adds a table or view to what is moved. */
  public CatalogMove only(TableIdentifier name) {
    selection = selection.and(name);
    return this;
  }

  /** Gives your word that nobody writes, which a source that cannot shut writers out needs. */
  public CatalogMove writersStopped() {
    writersStopped = true;
    return this;
  }

  /** Moves the rest even if something cannot move. Otherwise a first run then moves nothing. */
  public CatalogMove skipBlocked() {
    skipBlocked = true;
    return this;
  }

  /** Hears of each step before it is taken, in words for people. */
  public CatalogMove onProgress(Consumer<String> listener) {
    progress = listener;
    return this;
  }

  /** Makes the checks of {@link #run()}, and moves nothing. */
  public MoveReport dryRun() {
    return newRun().run(true);
  }

  /**
   * Checks, and then moves. The failure of a single name is in the report, and is not thrown.
   *
   * @throws org.apache.iceberg.exceptions.ValidationException if the two are the same catalog
   */
  public MoveReport run() {
    return newRun().run(false);
  }

  private MoveRun newRun() {
    return new MoveRun(
        source.moveEnd(),
        target.moveEnd(),
        new MoveRun.Options(selection, writersStopped, skipBlocked, progress));
  }
}
