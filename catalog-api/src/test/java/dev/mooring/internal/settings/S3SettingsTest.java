package dev.mooring.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mooring.Logs;
import dev.mooring.spi.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every key of Trino's S3 file system as of Trino 483, and of its older one, is honoured, refused
 * or warned of. No client is made. A role with keys needs catalog-aws, and is tested in catalog-s3.
 */
class S3SettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3.auth-type=ANONYMOUS | client.credentials-provider=\
          software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider
          s3.auth-type=web_identity | client.credentials-provider=\
          software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider
          s3.auth-type=IAM_ROLE s3.iam-role=r s3.region=x | client.assume-role.arn=r
          s3.aws-access-key=a | s3.access-key-id=a
          s3.aws-secret-key=b | s3.secret-access-key=b
          s3.canned-acl=PUBLIC_READ | s3.acl=public-read
          s3.connection-max-idle-time=1s | http-client.apache.connection-max-idle-time-ms=1000
          s3.connection-ttl=1s | http-client.apache.connection-time-to-live-ms=1000
          s3.cross-region-access=true | s3.cross-region-access-enabled=true
          s3.endpoint=http://127.0.0.1:1 | s3.endpoint=http://127.0.0.1:1
          s3.external-id=e | client.assume-role.external-id=e
          s3.http-proxy=127.0.0.1:1 s3.http-proxy.secure=true \
          | http-client.proxy-endpoint=https://127.0.0.1:1
          s3.max-connections=7 | http-client.apache.max-connections=7
          s3.max-error-retries=7 | s3.retry.num-retries=7
          s3.path-style-access=true | s3.path-style-access=true
          s3.region=x | client.region=x
          s3.role-session-name=n | client.assume-role.session-name=n
          s3.socket-connect-timeout=1s | http-client.apache.connection-timeout-ms=1000
          s3.socket-read-timeout=1s | http-client.apache.socket-timeout-ms=1000
          s3.socket-timeout=1s | http-client.apache.socket-timeout-ms=1000
          s3.sse.type=CUSTOMER s3.sse.customer-key=YWJj | s3.sse.type=custom s3.sse.key=YWJj
          s3.sse.kms-key-id=k | s3.sse.key=k
          s3.storage-class=STANDARD_IA | s3.write.storage-class=STANDARD_IA
          s3.streaming.part-size=8MB | s3.multipart.part-size-bytes=8388608
          s3.tcp-keep-alive=true | http-client.apache.tcp-keep-alive-enabled=true
          hive.s3.aws-access-key=a hive.s3.aws-secret-key=b \
          | s3.access-key-id=a s3.secret-access-key=b
          hive.s3.connect-timeout=1s | http-client.apache.connection-timeout-ms=1000
          hive.s3.connect-ttl=1s | http-client.apache.connection-time-to-live-ms=1000
          hive.s3.endpoint=127.0.0.1:1 hive.s3.ssl.enabled=false | s3.endpoint=http://127.0.0.1:1
          hive.s3.iam-role=r hive.s3.external-id=e | client.assume-role.arn=r \
          client.assume-role.external-id=e client.assume-role.region=us-east-1
          hive.s3.max-connections=7 | http-client.apache.max-connections=7
          hive.s3.max-error-retries=7 | s3.retry.num-retries=7
          hive.s3.path-style-access=true | s3.path-style-access=true
          hive.s3.proxy.host=127.0.0.1 hive.s3.proxy.port=1 \
          | http-client.proxy-endpoint=https://127.0.0.1:1
          hive.s3.proxy.host=127.0.0.1 hive.s3.proxy.protocol=HTTP \
          | http-client.proxy-endpoint=http://127.0.0.1
          hive.s3.region=x | client.region=x
          hive.s3.socket-timeout=1s | http-client.apache.socket-timeout-ms=1000
          hive.s3.sse.enabled=true hive.s3.sse.type=KMS hive.s3.sse.kms-key-id=k \
          | s3.sse.type=kms s3.sse.key=k
          hive.s3.staging-directory=/scratch | s3.staging-dir=/scratch
          hive.s3.storage-class=INTELLIGENT_TIERING | s3.write.storage-class=INTELLIGENT_TIERING
          hive.s3.streaming.part-size=8MB | s3.multipart.part-size-bytes=8388608
          hive.s3.upload-acl-type=PRIVATE | s3.acl=private
          """)
  void honoured(String written, String expected) {
    Settings settings = read(written);

    assertThat(settings.asMap()).containsAllEntriesOf(parse(expected));
    assertThat(settings.get("client.region").isPresent())
        .as("has a region")
        .isEqualTo(written.startsWith("hive.") || written.contains("s3.region"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3.http-proxy.non-proxy-hosts=a",
        "s3.http-proxy.password=a",
        "s3.http-proxy.preemptive-basic-auth=true",
        "s3.http-proxy.username=a",
        "s3.requester-pays=true",
        "s3.security-mapping.config-file=a",
        "s3.security-mapping.enabled=true",
        "s3.sts.endpoint=http://127.0.0.1:1",
        "s3.sts.region=x s3.iam-role=r client.factory=a.B",
        "s3.use-web-identity-token-credentials-provider=true",
        "s3.iam-role=r s3.access-key-id=a",
        "s3.iam-role=r s3.aws-secret-key=b",
        "s3.iam-role=r s3.sts.region=x client.credentials-provider=a.B",
        "hive.s3.encryption-materials-provider=a.B",
        "hive.s3.kms-key-id=k",
        "hive.s3.proxy.non-proxy-hosts=a",
        "hive.s3.proxy.password=a",
        "hive.s3.proxy.preemptive-basic-auth=true",
        "hive.s3.proxy.username=a",
        "hive.s3.requester-pays.enabled=true",
        "hive.s3.security-mapping.config-file=a",
        "hive.s3.signer-class=a.B",
        "hive.s3.sts.endpoint=127.0.0.1:1",
        "hive.s3.sts.region=x"
      })
  void refused(String written) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(written))
        .withMessageStartingWith("Setting %s cannot be honoured", written.split("=", 2)[0]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3.application-id",
        "s3.exclusive-create",
        "s3.retry-mode",
        "s3.signer-type",
        "hive.s3.max-backoff-time",
        "hive.s3.max-client-retries",
        "hive.s3.max-retry-time",
        "hive.s3.multipart.min-file-size",
        "hive.s3.multipart.min-part-size",
        "hive.s3.signer-type",
        "hive.s3.skip-glacier-objects",
        "hive.s3.storage-class-filter",
        "hive.s3.streaming.enabled",
        "hive.s3.user-agent-prefix"
      })
  void warnedOf(String key) {
    assertThat(Logs.during(() -> read(key + "=1"))).contains("setting " + key + " has no effect");
  }

  @ParameterizedTest
  @CsvSource({
    "hive.s3.aws-access-key=a, us-east-1, true",
    "hive.s3.endpoint=127.0.0.1:1, us-east-1,",
    "hive.s3.endpoint=s3.amazonaws.com, us-east-1,",
    "hive.s3.endpoint=https://s3.eu-west-1.amazonaws.com, eu-west-1,",
    "hive.s3.endpoint=s3-us-gov-west-1.amazonaws.com, us-gov-west-1,",
    "hive.s3.aws-access-key=a client.region=x, x,",
    "hive.s3.pin-client-to-current-region=true,,",
    "s3.aws-access-key=a,,"
  })
  void theOlderFileSystemGetsTrinosRegion(String written, String region, String crossRegion) {
    Map<String, String> values = read(written).asMap();

    assertThat(values.get("client.region")).isEqualTo(region);
    assertThat(values.get("s3.cross-region-access-enabled")).isEqualTo(crossRegion);
  }

  @Test
  void aRoleWithKeysNamesTheJarThatItNeeds() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("s3.iam-role=r s3.aws-access-key=a s3.aws-secret-key=b"))
        .withMessageContainingAll("s3.iam-role", "dev.mooring:catalog-aws");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3.access-key-id", "hive.s3.aws-access-key"})
  void twoSpellingsOfAKeyMustAgree(String other) {
    assertThat(read("s3.aws-access-key=a " + other + "=a").get("s3.access-key-id")).contains("a");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("s3.aws-access-key=a " + other + "=b"))
        .withMessageContainingAll("s3.aws-access-key", other, "differ");
  }

  private static Settings read(String written) {
    return S3Settings.complete(Settings.ofTrino("lake", parse(written), S3Settings.all()));
  }

  private static Map<String, String> parse(String pairs) {
    Map<String, String> properties = new HashMap<>();
    for (String pair : pairs.split(" +", -1)) {
      String[] parts = pair.split("=", 2);
      properties.put(parts[0], parts[1]);
    }
    return properties;
  }
}
