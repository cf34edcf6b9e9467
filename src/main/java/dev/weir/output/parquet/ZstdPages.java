package dev.weir.output.parquet;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputDecompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses a file's pages with Zstandard. The library's own codecs go through Hadoop's. */
final class ZstdPages
    implements CompressionCodecFactory, BytesInputCompressor, BytesInputDecompressor {
  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    return this;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    return this;
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    return BytesInput.from(Zstd.compress(bytes(page)));
  }

  @Override
  public BytesInput decompress(BytesInput page, int size) throws IOException {
    return BytesInput.from(Zstd.decompress(bytes(page), size));
  }

  @Override
  public void decompress(ByteBuffer page, int pageSize, ByteBuffer out, int size) {
    byte[] compressed = new byte[pageSize];
    page.get(compressed);
    out.put(Zstd.decompress(compressed, size));
  }

  private static byte[] bytes(BytesInput page) throws IOException {
    return page.toInputStream().readNBytes(Math.toIntExact(page.size()));
  }

  @Override
  public void release() {}
}
