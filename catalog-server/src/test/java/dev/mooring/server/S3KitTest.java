package dev.mooring.server;

import java.util.HashMap;
import java.util.Map;
import dev.mooring.servers.MinioServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

/** The kit through the REST backend and the server, over MinIO. */
@Tag("all")
class S3KitTest extends KitThroughServer {
  @Override
  Map<String, String> backend(Path folder) {
    return MinioServer.shared().catalogProperties();
  }

  @Override
  Map<String, String> storage(Map<String, String> backend) {
    Map<String, String> storage = new HashMap<>(MinioServer.shared().properties());
    // The server passes over it, and the kit places tables there.
    storage.put("warehouse", backend.get("warehouse"));
    return storage;
  }

  @Test
  void noTransactionsAreOffered() {
    assertThat(http().get("/v1/config").is(200).body()).doesNotContain("transactions/commit");
    http().post(ServerFixture.TRANSACTIONS, "{}").is(400).says("no endpoint");
  }
}
