package dev.weir.output.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnsyncedDataTest {
  @TempDir Path folder;

  @Test
  void aKillIsHarmlessAndASyncLeavesNoMark() throws IOException {
    UnsyncedData data = new UnsyncedData(folder);
    data.begin();
    data.begin();
    assertThat(folder.resolve("unsynced")).isNotEmptyFile();

    data.sync();

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void dataThatAnEarlierBootLeftUnsyncedIsRefusedEveryTime() throws IOException {
    Files.writeString(folder.resolve("unsynced"), "an earlier boot");
    UnsyncedData data = new UnsyncedData(folder);

    data.sync();

    assertThatThrownBy(data::begin).hasMessageContainingAll("power cut", "--restart");
  }
}
