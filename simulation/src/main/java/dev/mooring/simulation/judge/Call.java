package dev.mooring.simulation.judge;

import dev.mooring.simulation.model.CatalogDraft;
import dev.mooring.simulation.model.Entry;
import dev.mooring.simulation.model.TableDraft;
import dev.mooring.simulation.model.Version;
import dev.mooring.simulation.schedule.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One call of a user's: what it asked for, when, and what it was told. */
public final class Call {
  /** How a call ended. */
  public enum End {
    ACKNOWLEDGED,
    /** It returned, and said that there was nothing to do. */
    DECLINED,
    REFUSED,
    UNKNOWN
  }

  /** Its subject is "" if it concerns the catalog's names. */
  private record Effect(String subject, Consumer<CatalogDraft> action) {}

  final int number;
  final Node node;

  /** How many changes the store had made when it began, and when it ended. */
  final int began;

  int ended = Integer.MAX_VALUE;
  End end = End.UNKNOWN;

  /** The number of the version that its handle showed when it returned. */
  int shown = Integer.MAX_VALUE;

  boolean isRename;
  boolean mustChange;
  boolean mustSucceed;
  boolean mayLeaveFiles;
  boolean isOpen = true;
  String answer = "";
  String ending = "";

  /** The tables and views that it commits to, whose later commits fence it. */
  final Set<String> subjects = new HashSet<>();

  /** What its thread submitted after it. */
  final List<Call> successors = new ArrayList<>();

  private final List<String> words = new ArrayList<>();
  private final List<Effect> effects = new ArrayList<>();
  private Consumer<CatalogDraft> lastEffect = catalog -> {};
  private Predicate<Map<String, Entry>> claim = catalog -> true;

  Call(int number, Node node, int began) {
    this.number = number;
    this.node = node;
    this.began = began;
  }

  public void describe(String text) {
    words.add(text);
  }

  /** Adds to what it should do to the catalog. */
  public void expect(Consumer<CatalogDraft> effect) {
    effects.add(new Effect("", effect));
  }

  /** Adds to what it should do to one table or view. */
  public void expect(String subject, Consumer<TableDraft> effect) {
    subjects.add(subject);
    effects.add(new Effect(subject, catalog -> effect.accept(catalog.subject(subject))));
  }

  public void expectRename(String from, String to, boolean isView) {
    isRename = true;
    expect(catalog -> catalog.rename(from, to, isView));
  }

  /** Sets what it should do after all else. */
  public void expectLast(String subject, Consumer<TableDraft> effect) {
    lastEffect = catalog -> effect.accept(catalog.subject(subject));
  }

  /** Records an answer, which must be true of the catalog at some moment of the call. */
  public void answer(String text, Predicate<Map<String, Entry>> isTrue) {
    answer = text;
    claim = isTrue;
  }

  /** Records whether the call says that it changed anything. */
  public void answerChanged(boolean changed) {
    answer = Boolean.toString(changed);
    mustChange = changed;
    end = changed ? End.ACKNOWLEDGED : End.DECLINED;
  }

  /** If both have an effect, this one's must come first. */
  public void precedes(Call later) {
    successors.add(later);
  }

  /** Nothing but a fault, a drop or a rename can excuse its failure. */
  public void mustSucceed() {
    mustSucceed = true;
  }

  public void mayFail() {
    mustSucceed = false;
  }

  /**
   * Says whether it may leave files, as an abandoned transaction does. Returns what held before.
   */
  public boolean mayLeaveFiles(boolean may) {
    boolean before = mayLeaveFiles;
    mayLeaveFiles = may;
    return before;
  }

  /** Its handle must show at least the version that it made. */
  public void leavesHandleAt(Version version) {
    shown = version.number();
  }

  public End end() {
    return end;
  }

  boolean asksForChange() {
    return !effects.isEmpty();
  }

  /** Applies what it should do to the chosen subjects. */
  void applyTo(CatalogDraft catalog, Predicate<String> chosen) {
    effects.stream()
        .filter(effect -> chosen.test(effect.subject()))
        .forEach(effect -> effect.action().accept(catalog));
    lastEffect.accept(catalog);
  }

  boolean isTrueOf(Map<String, Entry> catalog) {
    return claim.test(catalog);
  }

  @Override
  public String toString() {
    return "#" + number + " " + String.join("; ", words);
  }
}
