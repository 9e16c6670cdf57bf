package dev.mooring.examples;

import dev.mooring.Range;
import dev.mooring.ingest.BadValueException;
import dev.mooring.ingest.RowWriter;
import dev.mooring.ingest.RowWriterException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Loads a topic into a table exactly once. Any number of copies may run, and be killed at any time:
 * the offsets are kept in the table, in the same commits as the rows, and never in Kafka.
 */
final class KafkaLoader implements ConsumerRebalanceListener {
  static final String JOB = "kafka-orders";

  private final KafkaConsumer<String, String> consumer;
  private final RowWriter.Builder writers;
  private RowWriter writer;

  KafkaLoader(String broker, Table table) {
    Map<String, Object> settings = LoopbackBroker.clientSettings(broker);
    settings.put("group.id", JOB);
    settings.put("enable.auto.commit", false);
    settings.put("isolation.level", "read_committed");
    // If Kafka has deleted messages that the table lacks, fail rather than skip them.
    settings.put("auto.offset.reset", "none");
    // Short times, so that the example shows something within seconds.
    settings.put("session.timeout.ms", 2_000);
    settings.put("heartbeat.interval.ms", 200);
    consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    writers =
        RowWriter.builder(table)
            .job(JOB)
            .commitEvery(Duration.ofMillis(300))
            .compactEvery(Duration.ofSeconds(1));
    writer = writers.open();
  }

  void run(String topic, BooleanSupplier goOn) {
    try (consumer) {
      consumer.subscribe(List.of(topic), this);
      while (goOn.getAsBoolean()) {
        try {
          loadNextMessages();
        } catch (RowWriterException e) {
          resumeFromTable();
        }
      }
    } finally {
      closeWriter();
    }
  }

  /** Commits first, so that the next owner need not read these messages again. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    closeWriter();
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    resumeFromTable();
  }

  private void loadNextMessages() {
    var messages = consumer.poll(Duration.ofMillis(100));
    Map<String, Long> next = new HashMap<>(writer.positions());
    for (ConsumerRecord<String, String> message : messages) {
      String source = new TopicPartition(message.topic(), message.partition()).toString();
      // Offsets have holes, so a range starts where the last one ended.
      Range range = new Range(next.getOrDefault(source, message.offset()), message.offset() + 1);
      try {
        writer.write(parse(message.value()), source, range);
      } catch (BadValueException | NumberFormatException | DateTimeException e) {
        System.out.printf(
            "Skipping offset %d of %s: %s%n", message.offset(), source, e.getMessage());
        writer.skip(source, range);
      }
      next.put(source, range.to());
    }
    // Transaction markers may follow the last message, and Kafka will delete those too.
    for (TopicPartition partition : consumer.assignment()) {
      Long end = next.get(partition.toString());
      if (end != null) {
        writer.skip(partition.toString(), new Range(end, consumer.position(partition)));
      }
    }
  }

  private void resumeFromTable() {
    closeWriter();
    writer = writers.open();
    Map<String, Long> positions = writer.positions();
    for (TopicPartition partition : consumer.assignment()) {
      Long position = positions.get(partition.toString());
      if (position == null) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, position);
      }
    }
    System.out.printf(
        "Reading %s%n",
        consumer.assignment().stream().map(TopicPartition::partition).sorted().toList());
  }

  /** A refusal means that another copy got there first. Any other failure ends this copy. */
  private void closeWriter() {
    try {
      writer.close();
    } catch (RowWriterException e) {
      if (!(e.getCause() instanceof ValidationException)) {
        throw e;
      }
      System.out.println(e.getMessage());
    }
  }

  private static Record parse(@Nullable String line) {
    String[] fields = Arrays.copyOf(String.valueOf(line).split(",", 3), 3);
    return GenericRecord.create(Orders.SCHEMA)
        .copy(
            "order_id", Long.parseLong(fields[0]),
            "order_date", LocalDate.parse(String.valueOf(fields[1])),
            "amount", new BigDecimal(String.valueOf(fields[2])));
  }
}
