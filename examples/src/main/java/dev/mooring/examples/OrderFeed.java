package dev.mooring.examples;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.iceberg.data.Record;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends orders to a topic as lines of text, in transactions, whose markers leave unused offsets.
 */
final class OrderFeed implements AutoCloseable {
  static final int PARTITIONS = 4;

  private final KafkaProducer<String, String> producer;
  private final String topic;
  private final Map<Integer, Future<RecordMetadata>> lastSent = new HashMap<>();

  OrderFeed(String broker, String topic) {
    Map<String, Object> settings = LoopbackBroker.clientSettings(broker);
    settings.put("transactional.id", topic);
    this.producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    this.topic = topic;
    producer.initTransactions();
  }

  static String format(Record order) {
    return order.get(0) + "," + order.get(1) + "," + order.get(2);
  }

  void send(List<String> messages) {
    producer.beginTransaction();
    for (int i = 0; i < messages.size(); i++) {
      int partition = i % PARTITIONS;
      lastSent.put(
          partition, producer.send(new ProducerRecord<>(topic, partition, null, messages.get(i))));
    }
    producer.commitTransaction();
  }

  /** These reach the log, but no reader of committed messages may see them. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on their arrival.
  void sendAndAbort(List<String> messages) {
    producer.beginTransaction();
    messages.forEach(message -> producer.send(new ProducerRecord<>(topic, message, message)));
    producer.flush();
    producer.abortTransaction();
  }

  /** Whether a job with these positions has passed every message that was sent. */
  boolean isLoadedAt(Map<String, Long> positions) throws InterruptedException, ExecutionException {
    for (Future<RecordMetadata> sent : lastSent.values()) {
      String source = new TopicPartition(topic, sent.get().partition()).toString();
      if (positions.getOrDefault(source, 0L) <= sent.get().offset()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() {
    producer.close();
  }
}
