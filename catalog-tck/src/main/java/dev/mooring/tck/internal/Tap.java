package dev.mooring.tck.internal;

import static java.util.Objects.requireNonNull;

import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.spi.ManagedStore;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.Pointer;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.StorageAccess;
import dev.mooring.spi.TurnStore;
import dev.mooring.spi.UnavailableException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands between the engine and a store, where a scenario can hold, lose or repeat a write. */
public final class Tap {
  /** A call that returns an outcome, on its way to the store. */
  public record Write(Object request, Supplier<Outcome> call) {
    public Outcome send() {
      return call.get();
    }
  }

  private final PointerStore store;
  private final AtomicReference<@Nullable Function<Write, Outcome>> next = new AtomicReference<>();
  private final AtomicInteger outage = new AtomicInteger();
  private volatile Consumer<String> history = event -> {};
  private volatile UnaryOperator<StorageAccess> access = UnaryOperator.identity();
  private volatile boolean turns;

  /** Faults are staged at swaps and files, and an append that is handed over has neither here. */
  private volatile boolean stagesFaults;

  Tap(PointerStore store) {
    this.store = store;
  }

  /** The store itself, past the tap. */
  public PointerStore store() {
    return store;
  }

  /** Hands the next write, on whichever thread it comes, to an interceptor. */
  public void onNextWrite(Function<Write, Outcome> interceptor) {
    stagesFaults = true;
    next.set(interceptor);
  }

  /** Lets the engine take turns. They are off at first: a staged rival would wait for its own. */
  public void allowTurns() {
    turns = true;
  }

  /** How many of the coming calls find the store unavailable. */
  public AtomicInteger outage() {
    stagesFaults = true;
    return outage;
  }

  /** Edits what the store hands out for reaching a table's files. */
  public void editAccess(UnaryOperator<StorageAccess> edit) {
    stagesFaults = true;
    access = edit;
  }

  void reportTo(Consumer<String> events) {
    history = events;
  }

  /** The store as the engine sees it, with every optional interface that it has. */
  public PointerStore wrapper() {
    return Wrappers.around(store, PointerStore.class, this::intercept);
  }

  private @Nullable Object intercept(Method method, Object[] arguments) {
    if (!turns && method.getDeclaringClass() == TurnStore.class) {
      return Optional.empty();
    }
    if (method.getName().equals("takesAppends")) {
      return !stagesFaults && ((HandOverStore) store).takesAppends();
    }
    boolean local = Set.of("traits", "close").contains(method.getName());
    if (!local && outage.getAndUpdate(calls -> Math.max(0, calls - 1)) > 0) {
      history.accept("  store: " + method.getName() + " finds it down");
      throw new UnavailableException("The kit has taken the store down", null);
    }
    if (method.getReturnType() != Outcome.class) {
      return withAccess(Wrappers.call(store, method, arguments));
    }
    Write write = new Write(arguments[0], () -> send(method, arguments));
    Function<Write, Outcome> interceptor = next.getAndSet(null);
    return interceptor == null ? write.send() : interceptor.apply(write);
  }

  private Outcome send(Method method, Object[] arguments) {
    String call = "  store: " + arguments[0].getClass().getSimpleName();
    try {
      Object outcome = Wrappers.call(store, method, arguments);
      history.accept(call + " returns " + outcome);
      return (Outcome) requireNonNull(withAccess(outcome));
    } catch (RuntimeException e) {
      history.accept(call + " throws " + e);
      throw e;
    }
  }

  private @Nullable Object withAccess(@Nullable Object result) {
    if (result instanceof Optional<?> found && found.orElse(null) instanceof Pointer pointer) {
      return Optional.of(edited(pointer));
    }
    if (result instanceof Outcome.Applied applied) {
      return new Outcome.Applied(applied.pointer().map(this::edited));
    }
    if (result instanceof ManagedStore.Staged staged) {
      return new ManagedStore.Staged(staged.metadata(), access.apply(staged.access()));
    }
    return result;
  }

  private Pointer edited(Pointer pointer) {
    return pointer.withAccess(access.apply(pointer.access()));
  }
}
