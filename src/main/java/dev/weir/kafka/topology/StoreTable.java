package dev.weir.kafka.topology;

import dev.weir.stage.store.StorageException;
import dev.weir.stage.store.Table;
import java.util.function.BiPredicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A Streams store as a {@link Table}. Whatever the store throws comes as a {@link
 * StorageException}.
 */
final class StoreTable implements Table {
  private final KeyValueStore<Bytes, byte[]> store;

  StoreTable(ProcessingContext context, TopicNames.Store name) {
    store = context.getStateStore(name.id());
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    try {
      return store.get(Bytes.wrap(key));
    } catch (RuntimeException e) {
      throw new StorageException(e);
    }
  }

  @Override
  public void put(byte[] key, byte[] value) {
    write(key, value);
  }

  /** The store's own delete reads the old value first. */
  @Override
  public void delete(byte[] key) {
    write(key, null);
  }

  private void write(byte[] key, byte @Nullable [] value) {
    try {
      store.put(Bytes.wrap(key), value);
    } catch (RuntimeException e) {
      throw new StorageException(e);
    }
  }

  @Override
  public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
    boolean visiting = false;
    try (KeyValueIterator<Bytes, byte[]> entries = store.range(Bytes.wrap(from), Bytes.wrap(to))) {
      for (boolean more = true; more && entries.hasNext(); visiting = false) {
        KeyValue<Bytes, byte[]> entry = entries.next();
        visiting = true;
        more = visitor.test(entry.key.get(), entry.value);
      }
    } catch (RuntimeException e) {
      throw visiting ? e : new StorageException(e);
    }
  }
}
