package dev.weir.stage.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

class BufferedTableTest {
  private final MemoryTable stored = new MemoryTable();
  private final List<String> writes = new ArrayList<>();
  private final BufferedTable table = new BufferedTable(new Watched(), () -> {});

  private final class Watched implements Table {
    @Override
    public byte[] get(byte[] key) {
      return stored.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
      writes.add("put " + key[0]);
      stored.put(key, value);
    }

    @Override
    public void delete(byte[] key) {
      writes.add("delete " + key[0]);
      stored.delete(key);
    }

    @Override
    public void scan(byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
      stored.scan(from, to, visitor);
    }
  }

  private static byte[] bytes(int value) {
    return new byte[] {(byte) value};
  }

  private static List<String> entries(Table table) {
    List<String> entries = new ArrayList<>();
    table.scan(bytes(0), bytes(100), (key, value) -> entries.add(key[0] + "=" + value[0]));
    return entries;
  }

  @Test
  void aTransactionWritesEachKeyOnceAndNothingThatCameAndWent() {
    AtomicInteger encodings = new AtomicInteger();
    for (int i = 0; i < 5; i++) {
      table.putLazily(bytes(1), () -> bytes(encodings.incrementAndGet()));
    }
    table.insert(bytes(2), bytes(0));
    table.delete(bytes(2));
    assertThat(table.get(bytes(3))).isNull();
    table.put(bytes(3), bytes(0));
    table.delete(bytes(3));
    table.delete(bytes(4));

    table.flush();

    assertThat(writes).containsExactly("put 1", "delete 4");
    assertThat(encodings).hasValue(1);
  }

  @Test
  void aLargeTransactionDoesNotStayInMemory() {
    for (int i = 0; i < 50; i++) {
      table.put(bytes(i), new byte[1 << 20]);
    }

    assertThat(writes).hasSizeGreaterThan(45);
  }

  @Test
  void anyHistoryEndsAsItWouldWithoutTheBuffer() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      MemoryTable plain = new MemoryTable();
      stored.scan(
          bytes(0),
          bytes(100),
          (key, value) -> {
            plain.put(key, value);
            return true;
          });
      for (int step = 0; step < 400; step++) {
        byte[] key = bytes(random.nextInt(6));
        byte[] value = bytes(random.nextInt(100));
        int action = random.nextInt(20);
        boolean absent = plain.get(key) == null;
        for (Table each : List.of(table, plain)) {
          if (action < 4 && absent) {
            each.insert(key, value);
          } else if (action < 6) {
            each.put(key, value);
          } else if (action < 8) {
            each.putLazily(key, () -> value);
          } else if (action < 14) {
            each.delete(key);
          }
        }
        if (action == 19) {
          assertThat(entries(table)).as("seed " + seed).isEqualTo(entries(plain));
        } else if (action >= 14) {
          assertThat(table.get(key)).as("seed " + seed).isEqualTo(plain.get(key));
        }
      }
      table.flush();
      assertThat(entries(stored)).as("seed " + seed).isEqualTo(entries(plain));
    }
  }
}
