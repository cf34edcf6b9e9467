package dev.weir.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.stage.admit.ClientHeaders;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** A record of an output topic. */
public final class Answer {
  private final Channel channel;
  private final ConsumerRecord<byte[], byte[]> record;

  Answer(Channel channel, ConsumerRecord<byte[], byte[]> record) {
    this.channel = channel;
    this.record = record;
  }

  public Channel channel() {
    return channel;
  }

  public byte[] json() {
    return record.value();
  }

  /** The {@link ClientHeaders#REPLY} of its event; empty if there is none. */
  public String reply() {
    Header reply = record.headers().lastHeader(ClientHeaders.REPLY);
    return reply == null || reply.value() == null ? "" : new String(reply.value(), UTF_8);
  }

  /** Its partition, as a {@link Receiver#position} names it. */
  public String partition() {
    return new TopicPartition(record.topic(), record.partition()).toString();
  }

  /** Its partition's number and its offset, as in {@code 0-17}. */
  public String place() {
    return record.partition() + "-" + record.offset();
  }

  public long offset() {
    return record.offset();
  }
}
