package dev.mooring.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker in this JVM, on 127.0.0.1, with its data in a temporary folder. */
final class LoopbackBroker implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("mooring-kafka-");
  private final String address;
  private final KafkaRaftServer server;

  LoopbackBroker() throws IOException {
    String settings;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket broker = new ServerSocket(0, 1, loopback);
        ServerSocket controller = new ServerSocket(0, 1, loopback)) {
      address = "127.0.0.1:" + broker.getLocalPort();
      settings = settings(broker.getLocalPort(), controller.getLocalPort());
    }
    String file = Files.writeString(folder.resolve("server.properties"), settings).toString();
    String[] format = {"format", "--config", file, "--cluster-id=" + Uuid.randomUuid()};
    StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream()));
    server = new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(file)), Time.SYSTEM);
    server.startup();
  }

  private String settings(int brokerPort, int controllerPort) {
    return """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://127.0.0.1:%1$s,CONTROLLER://127.0.0.1:%2$s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$s
      log.dirs=%3$s
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      group.initial.rebalance.delay.ms=0
      group.min.session.timeout.ms=1000
      log.cleaner.dedupe.buffer.size=2097152
      """
        .formatted(brokerPort, controllerPort, folder.resolve("log"));
  }

  /** What any client needs to reach the broker at that address. */
  static Map<String, Object> clientSettings(String address) {
    return new HashMap<>(Map.of("bootstrap.servers", address, "enable.metrics.push", false));
  }

  String address() {
    return address;
  }

  void createTopic(String name, int partitions) throws InterruptedException, ExecutionException {
    try (Admin admin = Admin.create(clientSettings(address))) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    }
  }

  @Override
  public void close() throws IOException {
    server.shutdown();
    server.awaitShutdown();
    Utils.delete(folder.toFile());
  }
}
