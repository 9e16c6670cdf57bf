package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mooring.LoadJob;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.Database;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.MooringProcess;
import dev.mooring.servers.PostgresServer;
import dev.mooring.servers.TestProxy;
import dev.mooring.servers.TestProxy.Request;
import dev.mooring.servers.TestProxy.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two server processes behind a balancer, each killed in turn while clients hand appends over. */
@Timeout(600)
class ReplicasTest {
  private static final TableIdentifier NAME = TableIdentifier.of("sales", "orders");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final int CLIENTS = 8;

  /** How many requests a replica applies once it is doomed. */
  private static final int LAST_REQUESTS = 40;

  private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
  private final Map<String, Long> lastBatches = new ConcurrentHashMap<>();
  private final AtomicBoolean done = new AtomicBoolean();

  @Test
  void onPostgresNoCommitIsLostOrDoubled(@TempDir Path warehouse) throws Exception {
    try (Database database = PostgresServer.shared().newDatabase()) {
      Map<String, String> settings = new HashMap<>(database.catalogProperties());
      settings.put("warehouse", "file://" + warehouse);
      killInTurn(settings, Map.of(), 2);
    }
  }

  @Test
  @Tag("all")
  void onS3NoCommitIsLostOrDoubled() throws Exception {
    killInTurn(MinioServer.shared().catalogProperties(), MinioServer.shared().properties(), 6);
  }

  private void killInTurn(Map<String, String> settings, Map<String, String> storage, int kills)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (MooringCatalog direct = Mooring.open("lake", settings);
        Replica one = new Replica(settings);
        Replica other = new Replica(settings);
        TestProxy balancer = new TestProxy("", null)) {
      direct.createNamespace(NAME.namespace());
      Table table = direct.createTable(NAME, SCHEMA);
      List<Replica> replicas = List.of(one, other);
      balance(balancer, replicas);
      CompletableFuture<?>[] clients =
          IntStream.range(0, CLIENTS)
              .mapToObj(
                  i -> CompletableFuture.runAsync(() -> write(balancer.uri(), storage, i), threads))
              .toArray(CompletableFuture<?>[]::new);
      try {
        for (int kill = 0; kill < kills; kill++) {
          Replica victim = replicas.get(kill % 2);
          replicas.stream().filter(replica -> !replica.up).forEach(Replica::restart);
          append(table, "direct-" + kill);
          CompletableFuture.anyOf(victim.doom(), CompletableFuture.anyOf(clients)).join();
        }
      } finally {
        done.set(true);
      }
      CompletableFuture.allOf(clients).join();

      assertThat(files(direct.loadTable(NAME))).containsExactlyInAnyOrderElementsOf(acknowledged);
      lastBatches.forEach(
          (job, last) -> assertThat(LoadJob.of(table, job).lastBatch()).hasValue(last));
      assertThat(balancer.seen(request -> request.is("POST", "/orders")))
          .as("commits that were not handed over")
          .hasSizeLessThan(acknowledged.size() / 2);
    } finally {
      threads.shutdownNow();
    }
  }

  /** Sends each request once, to the replicas in turn, as long as they are up. */
  private static void balance(TestProxy balancer, List<Replica> replicas) {
    AtomicInteger turn = new AtomicInteger();
    balancer.always(
        request -> {
          int chosen = turn.getAndIncrement() % 2;
          return replicas.get(replicas.get(chosen).up ? chosen : 1 - chosen).answer(request);
        });
  }

  /** Any failure, and an unknown outcome too, fails the test. */
  private void write(String uri, Map<String, String> storage, int client) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "backend",
                "rest",
                "uri",
                uri,
                "commit.grouping",
                client % 2 == 0 ? "chain" : "merge"));
    settings.putAll(storage);
    try (MooringCatalog catalog = Mooring.open("client" + client, settings)) {
      Table table = catalog.loadTable(NAME);
      String name = "client" + client;
      LoadJob job = LoadJob.of(table, name);
      for (long number = 1; !done.get(); number++) {
        String file = name + "-" + number;
        if (client < CLIENTS / 2) {
          append(table, file);
        } else {
          assertThat(job.commit(number, table.newAppend().appendFile(dataFile(file)))).isTrue();
          acknowledged.add(file);
          lastBatches.put(name, number);
        }
      }
    }
  }

  private void append(Table table, String file) {
    table.newAppend().appendFile(dataFile(file)).commit();
    acknowledged.add(file);
  }

  private static DataFile dataFile(String name) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(name)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(10)
        .withRecordCount(1)
        .build();
  }

  private static List<String> files(Table table) throws IOException {
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }

  /** A process, and the balancer's way to it. */
  private static final class Replica implements AutoCloseable {
    private final MooringProcess process;
    private final TestProxy way;
    private final AtomicInteger requestsLeft = new AtomicInteger(-1);
    private volatile CompletableFuture<Boolean> died = new CompletableFuture<>();
    private volatile boolean up = true;

    Replica(Map<String, String> settings) {
      this.process = MooringProcess.start("lake", settings);
      this.way = new TestProxy(process.uri(), null, "Content-Type");
    }

    /**
     * It dies after it has applied an append, and before that one's client hears so. The other
     * clients' requests are wherever they happen to be.
     */
    CompletableFuture<?> doom() {
      died = new CompletableFuture<>();
      requestsLeft.set(LAST_REQUESTS);
      return died;
    }

    Response answer(Request request) {
      Response response;
      try {
        response = way.forward(request);
      } catch (CompletionException cutOff) {
        return Response.LOST;
      }
      boolean applied =
          request.is("POST", "/mooring-appends") && response.body().contains("snapshot-id");
      if (applied && requestsLeft.decrementAndGet() == 0) {
        process.kill();
        up = false;
        died.complete(true);
        return Response.LOST;
      }
      return response;
    }

    void restart() {
      process.restart();
      up = true;
    }

    @Override
    public void close() {
      way.close();
      process.close();
    }
  }
}
