package dev.weir.topology;

import dev.weir.job.Table;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Streams store as a {@link Table}. */
final class StoreTable implements Table {
  private final KeyValueStore<Bytes, byte[]> store;

  StoreTable(ProcessingContext context, Names.Store name) {
    store = context.getStateStore(name.id());
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return store.get(Bytes.wrap(key));
  }

  @Override
  public void put(byte[] key, byte[] value) {
    store.put(Bytes.wrap(key), value);
  }

  /** The store's own delete reads the old value first. */
  @Override
  public void delete(byte[] key) {
    store.put(Bytes.wrap(key), null);
  }

  @Override
  public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
    try (KeyValueIterator<Bytes, byte[]> entries = store.range(Bytes.wrap(from), Bytes.wrap(to))) {
      while (entries.hasNext()) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        if (!visitor.test(entry.key.get(), entry.value)) {
          return;
        }
      }
    }
  }
}
