package dev.mooring.server;

import java.util.concurrent.atomic.AtomicBoolean;
import dev.mooring.spi.Backend;
import java.util.concurrent.ConcurrentHashMap;
import java.util.List;
import java.util.Map;
import dev.mooring.spi.MultiTableStore;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.RenamingStore;
import dev.mooring.spi.Setting;
import dev.mooring.spi.Settings;
import java.util.function.Supplier;
import dev.mooring.internal.env.Throwables;

import dev.mooring.jdbc.JdbcBackend;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** The JDBC backend, with a test's code around the calls of its store. */
public final class HookedBackend implements Backend {
  /** Runs in place of a call, which it may make. */
  interface Hook {
    Object around(Supplier<Object> call);
  }

  private static final Map<String, Hook> HOOKS = new ConcurrentHashMap<>();

  static void always(String method, Hook hook) {
    HOOKS.put(method, hook);
  }

  static void once(String method, Hook hook) {
    AtomicBoolean used = new AtomicBoolean();
    always(method, call -> used.getAndSet(true) ? call.get() : hook.around(call));
  }

  static void before(String method, Runnable first) {
    once(
        method,
        call -> {
          first.run();
          return call.get();
        });
  }

  static void fail(String method, RuntimeException failure) {
    always(
        method,
        call -> {
          throw failure;
        });
  }

  static void reset() {
    HOOKS.clear();
  }

  @Override
  public String name() {
    return "hooked";
  }

  @Override
  public List<Setting> settings() {
    return new JdbcBackend().settings();
  }

  @Override
  public PointerStore open(Settings settings) {
    PointerStore store = new JdbcBackend().open(settings);
    return (PointerStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {RenamingStore.class, MultiTableStore.class},
            (proxy, method, arguments) ->
                HOOKS
                    .getOrDefault(method.getName(), Supplier::get)
                    .around(() -> invoke(store, method, arguments)));
  }

  private static Object invoke(PointerStore store, Method method, Object[] arguments) {
    try {
      return method.invoke(store, arguments);
    } catch (InvocationTargetException e) {
      throw Throwables.unchecked(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
