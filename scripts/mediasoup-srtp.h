// mediasoup is written for libsrtp 3, whose calls copy into a second buffer. Debian has libsrtp 2, which works in place.
#pragma once
#include <cstring>
#include <srtp2/srtp.h>

#define srtp_stream_remove srtp_remove_stream
#define srtp_err_status_buffer_small srtp_err_status_t(28)
#define srtp_err_status_cryptex_err srtp_err_status_t(29)

#define COPYING(call, growth)                                                                                       \
  inline srtp_err_status_t call(srtp_t session, const uint8_t* from, size_t bytes, uint8_t* to, size_t* room, size_t = 0) { \
    if (bytes + (growth) > *room) return srtp_err_status_buffer_small;                                              \
    int length = bytes;                                                                                             \
    auto status = call(session, std::memmove(to, from, bytes), &length);                                            \
    *room = length;                                                                                                 \
    return status;                                                                                                  \
  }
COPYING(srtp_protect, SRTP_MAX_TRAILER_LEN)
COPYING(srtp_protect_rtcp, SRTP_MAX_TRAILER_LEN + 4)
COPYING(srtp_unprotect, 0)
COPYING(srtp_unprotect_rtcp, 0)
#undef COPYING
