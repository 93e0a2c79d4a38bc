# Runs scripts/build on FOLDER under a lock. No command for locking is on both Linux and macOS.
file(LOCK "${FOLDER}/build.lock")
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../build" "${FOLDER}" COMMAND_ERROR_IS_FATAL ANY)
