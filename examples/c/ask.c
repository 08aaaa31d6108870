// The question loop on a small device: libcurl, a device token and fixed buffers. See README.md.
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// An id has up to 200 characters, of up to 3 bytes each. A reply or an answer holds two ids.
enum { ID_BYTES = 608, TEXT_BYTES = 2048, TRIES = 3, TIMEOUT_SECONDS = 10 };

#define NEXT "?fields=done,question.options.id"

static CURL *curl;
static const char *user_url;
static char reply[TEXT_BYTES];

static _Noreturn void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

// Taking fewer bytes than were given makes libcurl fail the request.
static size_t collect(char *bytes, size_t size, size_t count, void *unused) {
  (void)unused;
  size_t used = strlen(reply), added = size * count;
  if (added >= sizeof reply - used) return 0;
  memcpy(reply + used, bytes, added);
  reply[used + added] = '\0';
  return added;
}

static void post(const char *route, const char *body) {
  char url[TEXT_BYTES];
  if (snprintf(url, sizeof url, "%s/%s", user_url, route) >= TEXT_BYTES) fail("The URL is too long.");
  curl_easy_setopt(curl, CURLOPT_URL, url);
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
  for (int tries = 1;; tries++) {
    reply[0] = '\0';
    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK) break;
    if (tries == TRIES) fail(curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) fail(reply);
}

// Copies the next id, and gives what follows it, or NULL. `?fields=` leaves no other text in a reply,
// so this needs no JSON parser. The id keeps its escapes, and so can go back as it is.
static const char *next_id(const char *json, char id[ID_BYTES]) {
  static const char key[] = "\"id\":\"";
  const char *start = json ? strstr(json, key) : NULL;
  if (!start) return NULL;
  start += strlen(key);
  size_t length = 0;
  while (start[length] && start[length] != '"') length += start[length] == '\\' && start[length + 1] ? 2 : 1;
  if (!start[length] || length >= ID_BYTES) fail("The reply has an id that cannot be read.");
  memcpy(id, start, length);
  id[length] = '\0';
  return start + length;
}

// Counts from 0. Gives -1 when the input ends.
static int read_choice(void) {
  for (int key; (key = getchar()) != EOF;)
    if (key == '1' || key == '2') return key - '1';
  return -1;
}

// The id lets `post` send an answer again without its counting twice.
static void answer(const char *first, const char *second, int chosen) {
  static int count;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  char body[TEXT_BYTES];
  snprintf(body, sizeof body,
           "{\"id\":\"%lld-%ld-%d\",\"type\":\"choice\",\"options\":[\"%s\",\"%s\"],\"chosen\":%d}",
           (long long)now.tv_sec, now.tv_nsec, count++, first, second, chosen);
  post("answers" NEXT, body);
}

int main(int argc, char **argv) {
  const char *token = getenv("RATHER_TOKEN");
  if (argc != 2 || !token) fail("Usage: RATHER_TOKEN=... ask ORIGIN/v1/models/MODEL/users/USER");
  user_url = argv[1];
  if (curl_global_init(CURL_GLOBAL_DEFAULT) || !(curl = curl_easy_init())) fail("libcurl did not start.");
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
  headers = curl_slist_append(headers, "Prefer: return=minimal");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  // libcurl sends none by itself, and Cloudflare's Browser Integrity Check challenges such a request.
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "rather-c-example/1");
  curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);

  char first[ID_BYTES], second[ID_BYTES];
  post("question" NEXT, "{}");
  while (!strstr(reply, "\"done\":true") && next_id(next_id(reply, first), second)) {
    printf("Would you rather have (1) %s or (2) %s?\n", first, second);
    fflush(stdout);
    int chosen = read_choice();
    if (chosen < 0) break;
    answer(first, second, chosen);
  }
  post("rank?fields=items.id", "{\"limit\":1}");
  if (next_id(reply, first)) printf("Best for you: %s\n", first);

  curl_slist_free_all(headers);
  curl_easy_cleanup(curl);
  curl_global_cleanup();
  return EXIT_SUCCESS;
}
