/*
 * The text of a dump without what is never read. Lines keep their numbers.
 *
 * It drops the containers' logs that `kubectl cluster-info dump` prints between its lists. In a
 * List it also drops managedFields, and the indentation of JSON: together four fifths of a large
 * dump, which a search for line ends passes over many times faster than a parser. Of managedFields
 * within a line, it drops only the sets of fields. A large List is read, unpacked and sifted on a
 * thread of its own.
 */
#ifndef SCHEDSIM_SIM_FORMATS_SIEVE_H
#define SCHEDSIM_SIM_FORMATS_SIEVE_H

#include "sim/formats/document.h"
#include "sim/formats/stream.h"

/* Of the stream's current member. Leave the stream alone until the sieve is closed. */
struct sieve *sieve_open(struct stream *stream, bool is_json, bool is_list);
/* Its context is the sieve. */
text_read_fn sieve_read;
void sieve_close(struct sieve *sieve);

#endif
