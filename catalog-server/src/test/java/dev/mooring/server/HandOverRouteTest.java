package dev.mooring.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mooring.Mooring;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.TestProxy;
import dev.mooring.servers.TestProxy.Request;
import dev.mooring.servers.TestProxy.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Handing over through HTTP: the REST backend, a proxy that watches it, and the server. */
@Timeout(120)
class HandOverRouteTest {
  private static final TableIdentifier NAME = TableIdentifier.of("sales", "orders");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final String WRITER = "a-token-that-may-write";
  private static final String READER = "a-token-that-only-reads";
  private static final Predicate<Request> HANDED =
      request ->
          request.is("POST", "/mooring-appends") && !request.json().path("appends").isEmpty();
  private static final Predicate<Request> ORDINARY = request -> request.is("POST", "/orders");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<MooringCatalog> clients = new ArrayList<>();
  private MooringCatalog direct;
  private MooringServer server;
  private TestProxy proxy;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Map<String, String> settings = new HashMap<>();
    settings.put("backend", "jdbc");
    settings.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
    settings.put("warehouse", "file://" + folder.resolve("lake"));
    direct = Mooring.open("lake", settings);
    direct.createNamespace(NAME.namespace());
    Path tokens = folder.resolve("tokens");
    Files.write(tokens, List.of("read-write.job=" + WRITER, "read-only.guest=" + READER));
    settings.putAll(Map.of("server.port", "0", "server.token-file", tokens.toString()));
    server = MooringServer.start("lake", settings);
    proxy = new TestProxy(server.uri().toString(), null, "Authorization", "Content-Type");
  }

  @AfterEach
  void stop() {
    clients.forEach(MooringCatalog::close);
    proxy.close();
    server.close();
    direct.close();
  }

  @Test
  void anAppendIsOneRequestAndItsHandleLoadsOnlyWhenItIsRead() {
    Table table = created(Map.of());
    append(table, "a");
    proxy.requests.clear();

    append(table, "b");

    assertThat(proxy.requests).singleElement().matches(HANDED);
    assertThat(table.snapshots()).hasSize(2);
    assertThat(proxy.requests).hasSize(2);
    assertThat(paths()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void aFileArrivesAsADirectCommitWouldHaveWrittenIt() {
    Map<Type, Object> values = new LinkedHashMap<>();
    values.put(Types.BooleanType.get(), true);
    values.put(Types.IntegerType.get(), Integer.MIN_VALUE);
    values.put(Types.LongType.get(), Long.MAX_VALUE);
    values.put(Types.FloatType.get(), 0.1f);
    values.put(Types.DoubleType.get(), -0.0);
    values.put(Types.DateType.get(), -719_162);
    values.put(Types.TimeType.get(), 86_399_999_999L);
    values.put(Types.TimestampType.withZone(), -1L);
    values.put(Types.TimestampNanoType.withoutZone(), 1_700_000_000_123_456_789L);
    values.put(Types.StringType.get(), "\"naïve\" \\ 東京");
    values.put(Types.UUIDType.get(), new UUID(-1, 7));
    values.put(Types.BinaryType.get(), ByteBuffer.wrap(new byte[] {0, -1}));
    values.put(Types.DecimalType.of(38, 10), new BigDecimal("-0.0000000010"));
    values.put(Types.DecimalType.of(9, 2), null);

    assertArrivesWhole(values);

    assertThat(proxy.seen(ORDINARY)).isEmpty();
  }

  @Test
  void aPartitionValueThatJsonCannotHoldGoesTheOrdinaryWay() {
    assertArrivesWhole(Map.of(Types.DoubleType.get(), Double.NaN));

    assertThat(proxy.seen(ORDINARY)).hasSize(1);
  }

  @Test
  void aLostReplyOrAGatewaysErrorIsSettledByAResend() {
    Table table = created(Map.of());
    proxy.loseReply(HANDED, () -> append(direct.loadTable(NAME), "rival"));
    append(table, "a");
    for (int status : List.of(200, 302, 502)) {
      proxy.once(
          HANDED,
          request -> {
            proxy.forward(request);
            return Response.of(status, "<html>A gateway's page</html>");
          });
      append(table, "after" + status);
    }

    assertThat(proxy.seen(HANDED)).hasSize(8);
    assertThat(paths()).containsExactlyInAnyOrder("a", "rival", "after200", "after302", "after502");
  }

  @Test
  void aRequestThatIsTurnedDownGoesTheOrdinaryWay() {
    Table table = created(Map.of());
    proxy.once(HANDED, request -> Response.of(413, "<html>Too large</html>"));

    append(table, "a");

    assertThat(proxy.seen(ORDINARY)).hasSize(1);
    assertThat(paths()).containsExactly("a");
  }

  @Test
  void aSettingTurnsItOff() {
    append(created(Map.of("rest.hand-over", "false")), "a");

    assertThat(proxy.seen(request -> request.method().equals("POST")))
        .singleElement()
        .matches(ORDINARY);
    assertThat(paths()).containsExactly("a");
  }

  @Test
  void aReadOnlyTokenCannotHandOver() {
    Table table = created(Map.of("token", READER));

    assertThatThrownBy(() -> append(table, "a")).isInstanceOf(ForbiddenException.class);
    assertThat(paths()).isEmpty();
  }

  @Test
  void aMalformedRequestIsRefusedAndAppliesNothing() {
    Request sample = withheldRequest();
    List<Consumer<ObjectNode>> faults =
        List.of(
            body -> body.remove("deadline"),
            body -> body.putNull("last-seen"),
            body -> body.put("last-seen", -1),
            body -> body.put("deadline", "soon"),
            body -> body.put("only-if", "a condition that the server does not know"),
            body -> body.withArray("appends").add(body.at("/appends/0")),
            body -> body.withObject("/appends/0").put("id", -1),
            body -> body.withObject("/appends/0").withArray("files").add("{}"),
            body -> body.withObject("/appends/0").putObject("load").put("job", "feed"));

    for (Consumer<ObjectNode> fault : faults) {
      ObjectNode body = (ObjectNode) sample.json();
      fault.accept(body);
      assertThat(proxy.forward(sample.withBody(body.toString())).status())
          .as("%s", body)
          .isEqualTo(400);
    }
    assertThat(paths()).containsExactly("a");
  }

  /** Each value of a request, and of its file, gives way to each of these in turn. */
  @Test
  void noOddValueEndsInAServerErrorOrADamagedTable() throws IOException {
    Request sample = withheldRequest();
    JsonNode odd =
        JSON.readTree(
            "[null, -1, 9223372036854775807, 1e99, \"\", \"x\", true, [], [null], {}, {\"k\": null}]");
    JsonNode file = JSON.readTree(sample.json().at("/appends/0/files/0").asText());
    Set<Integer> statuses = new TreeSet<>();
    long id = 0;
    for (String parent : List.of("", "/appends/0", "file")) {
      JsonNode fields = parent.equals("file") ? file : sample.json().at(parent);
      for (Map.Entry<String, JsonNode> field : fields.properties()) {
        for (JsonNode value : odd) {
          ObjectNode body = (ObjectNode) sample.json();
          body.put("deadline", System.currentTimeMillis() + 10_000);
          ObjectNode append = body.withObject("/appends/0").put("id", ++id);
          if (parent.equals("file")) {
            append
                .putArray("files")
                .add(file.<ObjectNode>deepCopy().set(field.getKey(), value).toString());
          } else {
            ((ObjectNode) body.at(parent)).set(field.getKey(), value);
          }
          statuses.add(proxy.forward(sample.withBody(body.toString())).status());
        }
      }
    }

    assertThat(statuses).containsExactly(200, 400);
    append(direct.loadTable(NAME), "last");
    assertThat(paths()).contains("a", "last");
  }

  /** A request of a client's that the server has never seen. The append went the ordinary way. */
  private Request withheldRequest() {
    Table table = created(Map.of());
    proxy.once(HANDED, request -> Response.of(400, "{}"));
    append(table, "a");
    return proxy.seen(HANDED).get(0);
  }

  private void assertArrivesWhole(Map<Type, Object> values) {
    List<Types.NestedField> columns = new ArrayList<>();
    values
        .keySet()
        .forEach(
            type ->
                columns.add(
                    Types.NestedField.optional(columns.size() + 1, "c" + columns.size(), type)));
    Schema schema = new Schema(columns);
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    columns.forEach(column -> spec.identity(column.name()));
    Table stored = direct.createTable(NAME, schema, spec.build(), Map.of("format-version", "3"));
    GenericRecord partition = GenericRecord.create(stored.spec().partitionType());
    columns.forEach(column -> partition.setField(column.name(), values.get(column.type())));
    Map<Integer, ByteBuffer> bounds = Map.of(1, ByteBuffer.wrap(new byte[] {1}));
    DataFile file =
        DataFiles.builder(stored.spec())
            .withPath("s3://elsewhere/a b.orc")
            .withPartition(partition)
            .withFileSizeInBytes(1L << 40)
            .withMetrics(
                new Metrics(
                    7L, Map.of(1, 2L), Map.of(1, 3L), Map.of(1, 4L), Map.of(1, 5L), bounds, bounds))
            .withSplitOffsets(List.of(4L, 99L))
            .withEncryptionKeyMetadata(ByteBuffer.wrap(new byte[] {9}))
            .withSortOrder(stored.sortOrder())
            .build();
    stored.newAppend().appendFile(file).commit();

    client(Map.of()).loadTable(NAME).newAppend().appendFile(file).commit();

    List<String> both =
        files().stream()
            .map(
                each ->
                    ContentFileParser.toJson(each, stored.spec())
                        .replaceAll("\"first-row-id\":\\d+", ""))
            .toList();
    assertThat(both).hasSize(2).containsOnly(both.get(0));
  }

  private MooringCatalog client(Map<String, String> more) {
    Map<String, String> settings =
        new HashMap<>(Map.of("backend", "rest", "uri", proxy.uri(), "token", WRITER));
    settings.putAll(more);
    MooringCatalog client = Mooring.open("client", settings);
    clients.add(client);
    return client;
  }

  private Table created(Map<String, String> clientSettings) {
    direct.createTable(NAME, SCHEMA);
    return client(clientSettings).loadTable(NAME);
  }

  private static void append(Table table, String path) {
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(path)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();
  }

  private List<String> paths() {
    return files().stream().map(DataFile::location).toList();
  }

  private List<DataFile> files() {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        direct.loadTable(NAME).newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
