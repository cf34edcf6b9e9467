import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;

/**
 * Runs files of Flink SQL in one local session, until it is killed. The changes of each query's
 * result are printed as lines of its number, their kind and their fields, parted by tabs.
 */
class FlinkSql {
  private static final List<String> ADDRESSES =
      List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host");

  public static void main(String[] files) throws Exception {
    EnvironmentSettings.Builder settings = EnvironmentSettings.newInstance();
    TableEnvironment flink = TableEnvironment.create(settings.inStreamingMode().build());
    flink.getConfig().set("parallelism.default", "1");
    for (String key : ADDRESSES) {
      flink.getConfig().set(key, "127.0.0.1");
    }
    int queries = 0;
    for (String file : files) {
      for (String statement : Files.readString(Path.of(file)).split(";\n")) {
        TableResult result = flink.executeSql(statement);
        if (result.getJobClient().isPresent()) {
          int query = queries++;
          new Thread(() -> result.collect().forEachRemaining(row -> print(query, row))).start();
        }
      }
    }
  }

  private static void print(int query, Row row) {
    StringBuilder line = new StringBuilder(query + "\t" + row.getKind().shortString());
    for (int i = 0; i < row.getArity(); i++) {
      line.append('\t').append(row.getField(i));
    }
    System.out.println(line);
  }
}
