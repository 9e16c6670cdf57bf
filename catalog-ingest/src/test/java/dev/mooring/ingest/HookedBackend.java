package dev.mooring.ingest;

import dev.mooring.internal.handover.HandOver;
import dev.mooring.internal.handover.HandOverReply;
import dev.mooring.internal.handover.HandOverStore;
import dev.mooring.jdbc.JdbcBackend;
import dev.mooring.spi.Backend;
import dev.mooring.spi.Outcome;
import dev.mooring.spi.PointerStore;
import dev.mooring.spi.Setting;
import dev.mooring.spi.Settings;
import dev.mooring.spi.Swap;
import dev.mooring.spi.UnavailableException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The JDBC backend, with a test's own steps around each swap. */
final class HookedBackend implements Backend {
  volatile Function<Supplier<Outcome>, Outcome> aroundSwap = Supplier::get;
  volatile boolean down;

  /** If set, appends are handed over to it. */
  volatile Function<HandOver, HandOverReply> server;

  private final Backend jdbc = new JdbcBackend();

  /** The next swap gets no reply, and the backend stays down. */
  void loseReply(boolean applied) {
    aroundSwap =
        swap -> {
          if (applied) {
            swap.get();
          }
          down = true;
          return Outcome.unknown(new IOException("Connection reset"));
        };
  }

  void refuse(RuntimeException refusal) {
    aroundSwap = swap -> Outcome.refused(refusal);
  }

  void before(Runnable step) {
    aroundSwap =
        swap -> {
          step.run();
          return swap.get();
        };
  }

  @Override
  public String name() {
    return jdbc.name();
  }

  @Override
  public List<Setting> settings() {
    return jdbc.settings();
  }

  @Override
  public PointerStore open(Settings settings) {
    PointerStore store = jdbc.open(settings);
    return (PointerStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HandOverStore.class},
            (proxy, method, arguments) -> {
              if (down && List.of("load", "swap").contains(method.getName())) {
                throw new UnavailableException("Down", null);
              }
              return switch (method.getName()) {
                case "swap" -> aroundSwap.apply(() -> store.swap((Swap) arguments[0]));
                case "takesAppends" -> server != null;
                case "handOver" -> Optional.of(server.apply((HandOver) arguments[1]));
                default -> method.invoke(store, arguments);
              };
            });
  }
}
