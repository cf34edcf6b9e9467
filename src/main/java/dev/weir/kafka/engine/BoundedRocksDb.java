package dev.weir.kafka.engine;

import dev.weir.fetch.OpenFiles;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/**
 * Gives all stores of the process one fixed amount of native memory, however many there are, and
 * bounds each store's open files. Streams creates one instance for each store.
 */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  /** Two stores, each with seven files of its own and, under a low limit, ten open tables. */
  public static final int HANDLES_PER_PARTITION = 2 * (7 + 10);

  private static final long MB = 1024 * 1024;

  /** RocksDB takes no fewer, and keeps ten of them for files other than tables. */
  private static final int FEWEST_FILES = 20;

  /** Under this limit of open files, a store gets the fewest. */
  private static final int LOW_LIMIT = 8192;

  static {
    RocksDB.loadLibrary();
  }

  private static final Cache CACHE = new LRUCache(64 * MB, 2, false, 0.25);
  private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(32 * MB, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> configs) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(CACHE);
    // Indexes and filters grow with the data, so they live in the cache too, in small parts. Whole,
    // those of a large file do not stay there, and each read loads them again.
    table.setCacheIndexAndFilterBlocks(true);
    table.setIndexType(IndexType.kTwoLevelIndexSearch);
    table.setPartitionFilters(true);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(WRITE_BUFFERS);
    options.setWriteBufferSize(16 * MB);
    if (OpenFiles.LIMIT < LOW_LIMIT) {
      options.setMaxOpenFiles(FEWEST_FILES);
      // Each shard would round its share of the tables up.
      options.setTableCacheNumshardbits(0);
    }
    // A store has one writer.
    options.setAllowConcurrentMemtableWrite(false);
    options.setOptimizeFiltersForHits(false);
    options.setCompressionType(CompressionType.LZ4_COMPRESSION);
  }

  @Override
  public void close(String store, Options options) {
    // The cache and the manager are shared, and live as long as the process.
  }
}
