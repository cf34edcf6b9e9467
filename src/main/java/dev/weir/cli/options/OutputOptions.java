package dev.weir.cli.options;

import dev.weir.cli.output.Columns;
import dev.weir.cli.output.OutputFormat;
import dev.weir.cli.output.Outputs;
import dev.weir.job.OutgoingRecord.Channel;
import dev.weir.query.Query;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where results and failures go. */
public final class OutputOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "jsonl, csv or map. Default: csv for an --output that ends in .csv, else jsonl.")
  @Nullable OutputFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write results here, not to standard output.")
  public @Nullable Path output;

  @Option(
      names = "--failures",
      paramLabel = "FILE",
      description = "Write failure records here. Give the file as INPUT to try them again.")
  public @Nullable Path failures;

  /** A CSV gets a column for every field of these queries, and for all that they or inputs keep. */
  public Outputs.Options options(Collection<Query> queries, List<String> keepNames) {
    List<List<String>> fields =
        queries.stream().map(Query::fieldNames).filter(Objects::nonNull).toList();
    Columns columns =
        new Columns(
            fields.isEmpty() ? null : fields.stream().flatMap(List::stream).toList(),
            Stream.concat(keepNames.stream(), queries.stream().flatMap(q -> q.keepNames().stream()))
                .toList());
    return options(columns);
  }

  public Outputs.Options options(Columns columns) {
    boolean csv = String.valueOf(output).toLowerCase(Locale.ROOT).endsWith(".csv");
    return new Outputs.Options(
        format != null ? format : csv ? OutputFormat.CSV : OutputFormat.JSONL,
        columns,
        output,
        failures);
  }

  /** Hands each output topic's records to its place, and ignores the internal ones. */
  public static BiConsumer<Channel, byte[]> writer(Outputs outputs) {
    return (channel, json) -> {
      switch (channel) {
        case RESULTS -> outputs.result(json);
        case FAILURES -> outputs.failure(json);
        case DONE -> outputs.done(json);
        case FRONTIER, CRAWL -> {}
      }
    };
  }
}
