package dev.mooring.interop;

import static dev.mooring.interop.MoveTest.assertClean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mooring.CatalogMove;
import dev.mooring.MooringCatalog;
import dev.mooring.servers.GlueEmulator;
import dev.mooring.servers.MinioServer;
import dev.mooring.servers.TestProxy;
import dev.mooring.servers.TestProxy.Request;
import dev.mooring.servers.TestProxy.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.aws.AwsClientFactories;
import org.apache.iceberg.catalog.Namespace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * On S3 and on Glue, which is an emulator here, a rename is several requests. The mover is cut off
 * after each of them.
 */
@Timeout(600)
@Tag("all")
class MoveCutOffTest {
  /** A proxy cannot sign, so this bucket lets anyone in. */
  private static final String BUCKET = "unsigned";

  private static final Map<String, String> IMPATIENT =
      Map.of("commit.status-check.total-timeout-ms", "1", "backend.retry-timeout-ms", "1");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"s3,true", "s3,false", "glue,true", "glue,false"})
  void aRerunFinishes(String server, boolean isSource) throws IOException {
    boolean isS3 = server.equals("s3");
    try (MoveSite cut =
            new MoveSite(
                server, folder, isS3 ? unsignedCatalog() : Map.of("glue.rename-grace-ms", "300"));
        MoveSite sqlite = new MoveSite("sqlite", folder);
        TestProxy proxy =
            isS3
                ? new TestProxy(MinioServer.shared().endpoint(), null, "If-Match", "If-None-Match")
                : new TestProxy(
                    GlueEmulator.shared().endpoint(),
                    null,
                    "Authorization",
                    "Content-Type",
                    "X-Amz-Target")) {
      MoveSite source = isSource ? cut : sqlite;
      MoveSite target = isSource ? sqlite : cut;
      Map<String, String> through = new HashMap<>(IMPATIENT);
      through.put(isS3 ? "s3.endpoint" : "glue.endpoint", proxy.uri());
      AtomicInteger left = new AtomicInteger();
      proxy.always(request -> left.get() == 0 ? Response.LOST : deliver(proxy, request, left));
      int writes = 0;
      boolean wasCut;
      do {
        Namespace namespace = source.newNamespace();
        MovingWriters writers =
            new MovingWriters(source.newTable(namespace, "orders"), source, target);
        writers.tryBoth();
        left.set(-1);
        try (MooringCatalog proxied = cut.openWith(through)) {
          left.set(++writes);
          CatalogMove move =
              isSource
                  ? CatalogMove.of(proxied, sqlite.mooring)
                  : CatalogMove.of(sqlite.mooring, proxied);
          Throwable failure = catchThrowable(() -> assertClean(move.only(namespace).run()));
          wasCut = left.get() == 0;
          assertThat(wasCut ? null : failure).isNull();
        }

        assertClean(CatalogMove.of(source.mooring, target.mooring).only(namespace).run());

        writers.tryBoth();
        writers.assertEachCommitIsOnceIn(target);
        assertThat(source.mooring.dropNamespace(namespace)).as("after request %s", writes).isTrue();
        assertThat(target.namesIn(namespace))
            .as("after request %s", writes)
            .containsExactly("orders");
      } while (wasCut);
      assertThat(writes).isGreaterThan(6);
    }
  }

  private static Response deliver(TestProxy proxy, Request request, AtomicInteger left) {
    // The SDK sends a small object as one signed chunk, whose second line is the content.
    boolean isPut = request.method().equals("PUT");
    Response reply =
        proxy.forward(isPut ? request.withBody(request.body().split("\r\n")[1]) : request);
    boolean isWrite = isPut || request.header("X-Amz-Target").matches("AWSGlue\\.(?!Get).*");
    return isWrite && left.decrementAndGet() == 0 ? Response.LOST : reply;
  }

  private static Map<String, String> unsignedCatalog() {
    try (S3Client s3 = AwsClientFactories.from(MinioServer.shared().properties()).s3()) {
      if (s3.listBuckets().buckets().stream().noneMatch(each -> each.name().equals(BUCKET))) {
        s3.createBucket(request -> request.bucket(BUCKET));
        String policy =
            """
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"s3:*",
            "Resource":["arn:aws:s3:::unsigned","arn:aws:s3:::unsigned/*"]}]}""";
        s3.putBucketPolicy(request -> request.bucket(BUCKET).policy(policy));
      }
    }
    return Map.of("uri", "s3://" + BUCKET + "/" + UUID.randomUUID());
  }
}
