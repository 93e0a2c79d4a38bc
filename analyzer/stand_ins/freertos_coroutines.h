/* Stands in for croutine.h of FreeRTOS, with the names of both its older and its newer releases. */
#pragma once

#if !defined(INC_FREERTOS_H) && !defined(portBASE_TYPE)
#define portBASE_TYPE long
#define portCHAR char
#define portSHORT short
#define portLONG long
typedef long BaseType_t;
typedef unsigned long UBaseType_t;
typedef unsigned long TickType_t;
typedef unsigned long portTickType;
#endif

#ifndef crSTART
typedef void *CoRoutineHandle_t;
#ifndef xCoRoutineHandle
typedef void *xCoRoutineHandle;
#endif
typedef struct corCoRoutineControlBlock {
    unsigned short uxState;
} CRCB_t, corCRCB;

/* A port picks the types of the index and the priority. */
#ifdef __cplusplus
template <class Function>
long xCoRoutineCreate(Function function, unsigned long priority, unsigned long index);
#else
long xCoRoutineCreate(void *function, unsigned long priority, unsigned long index);
#endif
void vCoRoutineSchedule(void);
void vCoRoutineAddToDelayedList(unsigned long ticks, void *waiters);
long xQueueCRSend(void *queue, const void *item, unsigned long ticks);
long xQueueCRReceive(void *queue, void *item, unsigned long ticks);
long xQueueCRSendFromISR(void *queue, const void *item, long has_woken);
long xQueueCRReceiveFromISR(void *queue, void *item, void *has_woken);
#endif

#ifndef pdFALSE
#define pdFALSE 0
#endif
#ifndef pdTRUE
#define pdTRUE 1
#endif
#ifndef pdFAIL
#define pdFAIL 0
#endif
#ifndef pdPASS
#define pdPASS 1
#endif
#ifndef errQUEUE_BLOCKED
#define errQUEUE_BLOCKED (-4)
#endif
#ifndef errQUEUE_YIELD
#define errQUEUE_YIELD (-5)
#endif

#define COROLINT_CR_STATE(handle) ((struct corCoRoutineControlBlock *)(handle))->uxState
#define COROLINT_CR_SUSPEND(handle, point) \
    COROLINT_CR_STATE(handle) = (point); \
    return; \
    case (point):;
/* It waits if the queue is not ready, and gives way if it has woken a more urgent co-routine. */
#define COROLINT_CR_TRANSFER(transfer, handle, queue, item, ticks, result) \
    { \
        *(result) = transfer(queue, item, ticks); \
        if (*(result) == errQUEUE_BLOCKED) { \
            crSET_STATE0(handle) * (result) = transfer(queue, item, 0); \
        } \
        if (*(result) == errQUEUE_YIELD) { \
            crSET_STATE1(handle) * (result) = pdPASS; \
        } \
    }

#ifndef crSTART
#define crSTART(handle) \
    switch (COROLINT_CR_STATE(handle)) { \
    case 0:
#endif
#ifndef crEND
#define crEND() \
    ; \
    }
#endif
#ifndef crSET_STATE0
#define crSET_STATE0(handle) COROLINT_CR_SUSPEND(handle, 2 * __LINE__)
#endif
#ifndef crSET_STATE1
#define crSET_STATE1(handle) COROLINT_CR_SUSPEND(handle, 2 * __LINE__ + 1)
#endif
/* Several statements, as in FreeRTOS: an unbraced `if` guards only the first. */
#ifndef crDELAY
#define crDELAY(handle, ticks) \
    vCoRoutineAddToDelayedList(ticks, 0); \
    crSET_STATE0(handle)
#endif
#ifndef crQUEUE_SEND
#define crQUEUE_SEND(handle, queue, item, ticks, result) \
    COROLINT_CR_TRANSFER(xQueueCRSend, handle, queue, item, ticks, result)
#endif
#ifndef crQUEUE_RECEIVE
#define crQUEUE_RECEIVE(handle, queue, item, ticks, result) \
    COROLINT_CR_TRANSFER(xQueueCRReceive, handle, queue, item, ticks, result)
#endif
#ifndef crQUEUE_SEND_FROM_ISR
#define crQUEUE_SEND_FROM_ISR(queue, item, has_woken) xQueueCRSendFromISR(queue, item, has_woken)
#endif
#ifndef crQUEUE_RECEIVE_FROM_ISR
#define crQUEUE_RECEIVE_FROM_ISR(queue, item, has_woken) xQueueCRReceiveFromISR(queue, item, has_woken)
#endif
