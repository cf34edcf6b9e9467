package dev.weir.topology;

import dev.weir.job.Limits;
import dev.weir.job.Outgoing;
import dev.weir.work.Meters;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the stages of the one stream thread share. Streams also gets its main consumer from here.
 */
final class ThreadState extends DefaultKafkaClientSupplier {
  final Commits commits = new Commits(System::nanoTime);
  final Rest rest = new Rest();
  final Names names;
  final Admin admin;
  final Limits limits;
  final Meters meters;
  private volatile @Nullable MainConsumer consumer;

  ThreadState(Names names, Admin admin, Limits limits, Meters meters) {
    this.names = names;
    this.admin = admin;
    this.limits = limits;
    this.meters = meters;
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
    Set<String> topics =
        Set.of(
            names.urls(),
            names.topic(Outgoing.Channel.FRONTIER),
            names.topic(Outgoing.Channel.CRAWL));
    MainConsumer made = new MainConsumer(config, new TopicIds(admin, topics), rest);
    consumer = made;
    return made;
  }

  MainConsumer consumer() {
    return Objects.requireNonNull(consumer);
  }
}
